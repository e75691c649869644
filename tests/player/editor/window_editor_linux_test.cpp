#include <csignal>

#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr Size kEditorWindow = {800, 600};
constexpr Rgba kCodeBackdrop = {22, 23, 29, 255};

class WindowEditor : public WindowTest {
 protected:
  WindowEditor() {
    environment = {"XDG_STATE_HOME=" + folder / "state", "XDG_CACHE_HOME=" + folder / "cache"};
  }

  /// These give the middle of a character, counting from 1 as the editor does.
  static int xOf(int column) { return static_cast<int>(27 + 6.72 * column); }
  static int yOf(int line) { return 28 + 17 * line; }

  void edit(const std::string& source, Rgba color, const Words& options = {}) {
    window = &play(source, options, kEditorWindow);
    ASSERT_TRUE(shows(color));
    window->type("ctrl+e");
    ASSERT_TRUE(window->eventuallyShows(kCodeBackdrop, 200, 400));
  }

  void editText(const std::string& text, Rgba color) {
    edit(path = folder.write("source/shader.glsl", text), color);
  }

  [[nodiscard]] testing::AssertionResult shows(Rgba color) const {
    return window->eventuallyShows(color, 600, 400);
  }
  void press(Words keys) const {
    keys.insert(keys.begin(), "key");
    display.xdotool(keys);
  }
  void write(const std::string& text) const { display.xdotool({"type", "--delay", "2", text}); }

  /// Presses Ctrl+S, and waits for the file to hold `text`.
  [[nodiscard]] bool savesWith(const std::string& file, const std::string& text) const {
    press({"ctrl+s"});
    return eventually([&] { return fs::exists(file) && peekFile(file).find(text) != std::string::npos; });
  }

  PlayerWindow* window = nullptr;
  std::string path;
};

TEST_F(WindowEditor, EditsJsonWhileTimeAndBuffersRunOnAndSavesOnlyOnRequest) {
  Json json =
      Json::parse(feedbackShader("if (iFrame == 0) o.r = RED;", "o = vec4(o.r, green(), iTime > 99., 1);",
                                 "#define RED 1.\nfloat green() { return 0.; }"));
  json["unknown"] = 7;
  path = folder.write("source/shader.json", json.dump());
  edit(path, {255, 0, 255, 255}, {"--start", "100", "--preroll", "0"});
  press({"ctrl+f"});
  write("green");
  constexpr const char* kF12 = "96";  // Given the name, xdotool adds a modifier with recent keymaps.
  press({"Return", "Escape", kF12, "ctrl+h"});
  write("1.\t0.\r");
  press({"Escape", "ctrl+End"});
  write("\rfloat one() {\rreturn smoo\t(0., 1., 2.);\r}");
  press({"ctrl+Home", "Down", "ctrl+slash", "ctrl+End"});
  write("\rfloat green() { return one(); } // ");
  EXPECT_TRUE(shows({255, 255, 255, 255})) << "the buffer has kept its red, and the time goes on";
  EXPECT_EQ(peekFile(path), json.dump());

  display.setClipboard("中文 😀");
  ASSERT_TRUE(eventually([&] {  // sdl2-compat learns of a new clipboard a moment later.
    press({"ctrl+v", "ctrl+s"});
    return peekFile(path).find("中文 😀") != std::string::npos;
  }));
  const Json saved = Json::parse(peekFile(path));
  EXPECT_EQ(saved["unknown"], 7);
  EXPECT_THAT(saved["renderpass"][1]["code"].get<std::string>(),
              testing::StartsWith("#define RED 0.\n// float green() { return 0.; }\nfloat one() {\n    "
                                  "return smoothstep(0., 1., 2.);\n}\n"));
}

TEST_F(WindowEditor, MarksEveryErrorAndWhatShadertoyRefuses) {
  editText("void mainImage(out vec4 o, vec2 p) {\no = vec4(0, 1, 0, 1);\n}", kGreen);
  press({"End"});
  write("\rfloat a = b;\rfloat x = 1;\rvec3 c = p;\rc = a");
  for (const int line : {2, 4, 5})
    EXPECT_TRUE(window->eventuallyShows({255, 115, 107, 255}, 1, yOf(line))) << line;
  EXPECT_TRUE(window->eventuallyShows({255, 204, 89, 255}, 1, yOf(3)));
  EXPECT_TRUE(shows(kGreen));
  press({"ctrl+s"});
  for (const char* line : {"line 2", "line 4", "line 5"}) EXPECT_TRUE(window->eventuallyPrints(line));
}

TEST_F(WindowEditor, DragsANumberAndPicksAColourWithoutCompiling) {
  editText(
      "const float k = 100.;\nconst vec3 c = vec3(0, 1, 0);\n" + mainImageOf("o = vec4(k / 255., c.gb, 1);"),
      {100, 255, 0, 255});
  window->moveTo(xOf(18), yOf(1));
  display.xdotool({"keydown", "ctrl", "mousedown", "1"});
  ASSERT_TRUE(eventually([&] {
    display.xdotool({"mousemove_relative", "1", "0"});
    return pixelOf(window->screenshot(), 600, 400)[0] > 100;
  }));
  // Every compile stores a translation in the cache.
  const auto countCached = [&] {
    return std::distance(fs::recursive_directory_iterator(folder / "cache/mainimage"), {});
  };
  const auto before = countCached();
  const int start = pixelOf(window->screenshot(), 600, 400)[0];
  for (int step = 1; step <= 8; ++step) {
    display.xdotool({"mousemove_relative", "5", "0"});
    EXPECT_TRUE(eventually([&] { return pixelOf(window->screenshot(), 600, 400)[0] >= start + 5 * step; }));
  }
  EXPECT_LT(countCached() - before, 8);
  display.xdotool({"mouseup", "1", "keyup", "ctrl"});
  press({"ctrl+z"});
  EXPECT_TRUE(shows({100, 255, 0, 255})) << "the drag is one step to undo";

  window->click(xOf(32), yOf(2));
  ASSERT_TRUE(eventually([&] { return pixelOf(window->screenshot(), xOf(32), 150) != kCodeBackdrop; }));
  EXPECT_TRUE(eventually([&] {
    window->click(xOf(32), 150);
    return pixelOf(window->screenshot(), 600, 400)[2] > 0;
  }));
}

TEST_F(WindowEditor, PreviewsASelectionAndKeepsAPinUpToDate) {
  editText("void mainImage(out vec4 o, vec2 p) {\nvec2 level = vec2(.2, .4);\no = vec4(0, 0, 1, level.x);\n}",
           kOpaqueBlue);
  press({"Down", "ctrl+Right", "Right", "ctrl+shift+Right"});
  ASSERT_TRUE(shows({51, 102, 0, 255}));
  window->moveTo(600, 300);
  EXPECT_TRUE(window->eventuallyShows({38, 40, 50, 255}, 720, 355)) << "the values";
  press({"ctrl+p"});
  EXPECT_TRUE(shows(kOpaqueBlue));
  EXPECT_TRUE(window->eventuallyShows({51, 102, 0, 255}, 25, 480));
  press({"End", "Left", "Left", "ctrl+Up", "ctrl+Up"});
  EXPECT_TRUE(window->eventuallyShows({51, 153, 0, 255}, 25, 480));
}

TEST_F(WindowEditor, MakesAFeedbackShaderFromNothing) {
  window = &playText(plainShader(kGreen), {}, kEditorWindow);
  ASSERT_TRUE(shows(kGreen));
  press({"ctrl+n"});
  ASSERT_TRUE(eventually([&] { return window->title() == "untitled.glsl - mainimage"; }));
  press({"ctrl+a"});
  write("void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0); }");
  ASSERT_TRUE(shows(kBlack));
  const auto choose = [&](int channel, int x, int y) {
    window->click(50 + 99 * channel, 555);
    ASSERT_TRUE(window->eventuallyShows({38, 40, 50, 255}, 300, 155));
    window->click(x, y);
    ASSERT_TRUE(window->eventuallyShows(kCodeBackdrop, 300, 500));
  };
  choose(0, 100, 187);
  press({"ctrl+Home", "Down", "Down", "ctrl+shift+End"});
  write(
      "void mainImage(out vec4 o, vec2 p) { o = min(texelFetch(iChannel0, ivec2(p), 0) + .1, vec4(0, 1, 1, "
      "0)) * vec4(0, 1, 1, 0); }");
  EXPECT_TRUE(shows({0, 255, 255, 255}));
  choose(1, 40, 434);
  ASSERT_TRUE(savesWith(folder / "untitled/buffer-a.glsl", "\"Wood\""));
  const Shader saved = openSource(folder / "untitled").pick();
  EXPECT_EQ(saved.passes.at(0).channels[0].kind, ChannelKind::Buffer);
  EXPECT_EQ(saved.passes.at(1).channels[0].kind, ChannelKind::Buffer);

  press({"ctrl+shift+c", "ctrl+n", "ctrl+a", "ctrl+v"});
  ASSERT_TRUE(savesWith(folder / "untitled.glsl", "min(texelFetch"));
  EXPECT_THAT(peekFile(folder / "untitled.glsl"), testing::Not(HasSubstr("#iChannel")))
      << "copied for Shadertoy";
}

TEST_F(WindowEditor, LosesNoEditToACrashAQuitOrAChangeFromOutside) {
  const std::string original = "#define C 1, 0, 0, 1\n" + mainImageOf("o = vec4(C);");
  editText(original, kRed);
  press({"End", "shift+Home"});
  write("#define C 0, 1, 0, 1");
  ASSERT_TRUE(shows(kGreen));
  window->process().signal(SIGKILL);
  window->process().wait();

  edit(path, kRed);
  press({"space"});
  ASSERT_TRUE(shows(kGreen)) << "recovered";
  press({"ctrl+n", "ctrl+e", "ctrl+q"});
  ASSERT_EQ(window->process().wait().status, 0);
  EXPECT_EQ(peekFile(path), original);

  edit(path, kRed);
  ASSERT_TRUE(shows(kGreen)) << "kept through another shader and a quit";
  folder.write("source/shader.glsl", plainShader(kOpaqueBlue));
  press({"ctrl+s"});
  ASSERT_TRUE(window->eventuallyPrints("has changed on the disk"));
  EXPECT_EQ(peekFile(path), plainShader(kOpaqueBlue));
  press({"ctrl+shift+s"});
  write("mine\r");
  ASSERT_TRUE(window->eventuallyPrints("mine.glsl"));
  EXPECT_THAT(peekFile(folder / "mine.glsl"), HasSubstr("0, 1, 0, 1"));
}

}  // namespace
}  // namespace mainimage::test
