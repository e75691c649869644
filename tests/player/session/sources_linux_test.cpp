#include <fstream>

#include "compat/os/files.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using WindowSources = WindowTest;

constexpr Size kLargeWindow = {480, 300};

/// Whether a panel darkens the top left of an image that is otherwise `color`.
bool showsMessage(const PlayerWindow& window, Rgba color) {
  return pixelOf(window.screenshot(), 20, 12) != color;
}

TEST_F(WindowSources, PastesSavesAndThenFollowsTheFile) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  display.setClipboard(feedbackShader("o = vec4(0, 0, 255, 0);"));
  window.type("ctrl+v");
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
  EXPECT_EQ(window.title(), "Feedback by Tester - mainimage");
  window.type("ctrl+s");
  EXPECT_TRUE(window.eventuallyPrints("feedback.json"));

  folder.write("pasted.glsl", "precious");
  display.setClipboard(plainShader(kGreen));
  window.type("ctrl+v");
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  window.type("ctrl+s");
  ASSERT_TRUE(window.eventuallyPrints("pasted-2.glsl"));
  EXPECT_EQ(readFile(folder / "pasted.glsl"), "precious");
  EXPECT_EQ(readFile(folder / "pasted-2.glsl"), plainShader(kGreen));
  folder.write("pasted-2.glsl", plainShader(kRed));
  EXPECT_TRUE(window.eventuallyShows(kRed));
}

TEST_F(WindowSources, ABadPasteLeavesTheShaderAndItsFileInPlace) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.type("ctrl+v");
  EXPECT_TRUE(window.eventuallyPrints("The clipboard holds no text"));
  display.setClipboard(mainImageOf("o = nonsense;"));
  EXPECT_TRUE(eventually([&] {  // sdl2-compat learns of a new clipboard a moment later.
    window.type("ctrl+v");
    return window.process().err().find("nonsense") != std::string::npos;
  }));
  EXPECT_TRUE(window.eventuallyShows(kRed));
  folder.write("source/shader.glsl", plainShader(kGreen));
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(WindowSources, APastedUrlPlaysAndSavesTheCachedShader) {
  const std::string json = "{\"Shader\":" + feedbackShader("o = vec4(0, 255, 0, 0);") + "}";
  folder.write("data/mainimage/shaders/abc123-000000.json", json);
  environment = {"XDG_DATA_HOME=" + folder / "data"};
  PlayerWindow& window = playText(plainShader(kRed), {}, kLargeWindow);
  display.setClipboard("https://www.shadertoy.com/view/abc123\n");
  window.type("ctrl+v");
  ASSERT_TRUE(window.eventuallyShows(kGreen));
  window.type("ctrl+s");
  ASSERT_TRUE(window.eventuallyPrints("feedback.json"));
  EXPECT_EQ(readFile(folder / "feedback.json"), json);
}

TEST_F(WindowSources, TheClipboardIsASourceForEveryCommand) {
  display.setClipboard(plainShader(kGreen));
  ASSERT_EQ(runMainimage({"render", "clipboard:", "-o", folder / "x.png", "--size", "2x2"},
                         display.processOptions())
                .status,
            0);
  EXPECT_EQ(pixelOf(readImageFile(folder / "x.png")), kGreen);
  EXPECT_TRUE(play("clipboard:").eventuallyShows(kGreen));
  EXPECT_THAT(runMainimage({"check", "clipboard:"}).err, HasSubstr("no display"));
}

using WindowReload = WindowTestOnEveryApi;

TEST_P(WindowReload, KeepsTimeAndBuffersThroughEditsGoodAndBroken) {
  const auto version = [](const std::string& green) {
    return feedbackShader("if (iFrame == 0) o.r = RED;", "o = vec4(o.r, GREEN, iTime > 99., 1);", green);
  };
  const std::string path = folder.write("source/shader.json", version("#define RED 1.\n#define GREEN 0"));
  PlayerWindow& window = play(path, {"--start", "100", "--preroll", "0"}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows({255, 0, 255, 255}));

  constexpr Rgba kWhite = {255, 255, 255, 255};
  writeFile(path, version("#define RED 0.\n#define GREEN 1"));  // By renaming.
  EXPECT_TRUE(window.eventuallyShows(kWhite));

  std::ofstream(path) << version("#define RED 0.\n#define GREEN 1\nfloat oops = missing;");
  EXPECT_TRUE(window.eventuallyPrints("3 | float oops = missing;"));
  EXPECT_TRUE(eventually([&] { return showsMessage(window, kWhite); }));
  EXPECT_TRUE(window.eventuallyShows(kWhite));

  std::ofstream(path) << "{\"cut\": ";
  EXPECT_TRUE(window.eventuallyPrints("cut short"));
  std::filesystem::rename(path, path + "~");  // As Vim saves.
  std::ofstream(path) << version("#define RED 0.\n#define GREEN .2");
  EXPECT_TRUE(window.eventuallyShows({255, 51, 255, 255}));
  EXPECT_TRUE(eventually([&] { return !showsMessage(window, {255, 51, 255, 255}); }));
}

FOR_CORE_AND_ES(WindowReload);

TEST_F(WindowSources, AFileThatStartsBrokenPlaysOnceItIsFixed) {
  PlayerWindow& window = playText(mainImageOf("o = nonsense;"), {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyPrints("nonsense"));
  folder.write("source/shader.glsl", plainShader(kGreen));
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(WindowSources, AnErrorThatNoEditCanFixSetsTheExitStatus) {
  const auto statusOf = [&](const Words& arguments, const std::string& input = "") {
    return runMainimage(arguments, {input, display.processOptions().environment}).status;
  };
  EXPECT_EQ(statusOf({"-"}, mainImageOf("o = nonsense;")), 1);
  EXPECT_EQ(statusOf({folder / "absent.glsl"}), 2);
  EXPECT_EQ(statusOf({"-", "--pick", "2"}, plainShader(kRed)), 2);
  EXPECT_EQ(statusOf({"-", "--set", "absent=1"}, plainShader(kRed)), 2);
  EXPECT_THAT(runMainimage({"play"}).err, HasSubstr("no display"));
}

TEST_F(WindowSources, StepsThroughAFolderAndPastWhatIsBroken) {
  folder.write("many/a.glsl", plainShader(kRed));
  folder.write("many/b.json", "{");
  folder.write("many/c.glsl", plainShader(kGreen));
  PlayerWindow& window = play(folder / "many", {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.type("Next");
  EXPECT_TRUE(window.eventuallyPrints("cut short"));
  window.type("Next");
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  folder.write("many/c.glsl", plainShader(kOpaqueBlue));
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
  window.type("Next");
  EXPECT_TRUE(window.eventuallyShows(kRed));
  window.type("Prior");
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
}

TEST_F(WindowSources, PlaysADroppedShaderAndBindsDroppedImages) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.drop(folder.write("two.glsl", mainImageOf("o = texture(iChannel1, p) + texture(iChannel3, p);")));
  EXPECT_TRUE(window.eventuallyShows(kBlack));
  window.drop(folder.write("first.png", pngOf({1, 1}, {kGreen})));
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  window.drop(folder.write("damaged.png", std::string("\x89PNG\0\0", 6)));
  EXPECT_TRUE(window.eventuallyPrints("damaged.png"));
  window.drop(folder.write("second.png", pngOf({1, 1}, {kOpaqueBlue})));
  EXPECT_TRUE(window.eventuallyShows({0, 255, 255, 255}));
  folder.write("first.png", pngOf({1, 1}, {kRed}));
  EXPECT_TRUE(window.eventuallyShows({255, 0, 255, 255})) << "media is watched too";
}

/// As Notepad saves ASCII under the name of "Unicode".
std::string notepadUnicodeOf(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
  return bytes;
}

TEST_F(WindowSources, FilesFromWindowsAtOddPathsReloadRecordAndDrop) {
  const std::string place = "波 \"Ж\" '%s' 100%20";
  const std::string name = place + "/海 \"%\" \x1B\a\xE9.glsl";
  const std::string path = folder.write(name, notepadUnicodeOf(plainShader(kRed)));
  const PlayerWindow window(display,
                            {path, "--size", "480x300", "--no-controls", "--save-to", folder / place});
  const auto eventuallyShows = [&](Rgba color) {
    return window.eventuallyShows(color, 470, 290);
  };  // Past messages.
  ASSERT_TRUE(eventuallyShows(kRed));
  EXPECT_EQ(window.title(), "海 \"%\" \uFFFD\uFFFD\uFFFD.glsl - mainimage");

  folder.write(name, "\uFEFF// é\r\n\r\n" + mainImageOf("o = missing;"));
  EXPECT_TRUE(window.eventuallyPrints("\uFFFD.glsl line 3: 'missing'"));
  folder.write(name, notepadUnicodeOf(plainShader(kGreen)));
  ASSERT_TRUE(eventuallyShows(kGreen));

  window.type("s");
  ASSERT_TRUE(window.eventuallyPrints(place + "/海.png"));
  EXPECT_EQ(pixelOf(readImageFile(folder / (place + "/海.png"))), kGreen);

  const std::string recording = folder / (place + "/海.jsonl");
  window.type("t");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(recording) && !readFile(recording).empty(); }));
  window.type("t");
  ASSERT_TRUE(window.eventuallyPrints("--replay '" + folder / R"(波 "Ж" '\''%s'\'' 100%20/海.jsonl')"));
  const ProcessResult replay =
      runMainimage({"render", path, "--replay", recording, "-o", folder / "replayed.png"});
  ASSERT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(pixelOf(readImageFile(folder / "replayed.png")), kGreen);

  window.drop(folder.write(place + "/Ж #2.glsl", notepadUnicodeOf(plainShader(kOpaqueBlue))));
  EXPECT_TRUE(eventuallyShows(kOpaqueBlue));
}

TEST_F(WindowSources, StandInsComeWithANotice) {
  const Json noise = {{"id", 30}, {"ctype", "texture"}, {"channel", 0}, {"src", "/presets/tex16.png"}};
  const Json pass = {{"type", "image"},
                     {"inputs", Json::array({noise})},
                     {"code", greenIf("textureSize(iChannel0, 0).x == 256")}};
  PlayerWindow& window =
      playText(Json{{"ver", "0.1"}, {"renderpass", Json::array({pass})}}.dump(), {}, kLargeWindow);
  ASSERT_TRUE(window.eventuallyShows(kGreen, 470, 290));
  EXPECT_TRUE(eventually([&] { return showsMessage(window, kGreen); }));
  window.type("Escape");
  EXPECT_TRUE(eventually([&] { return !showsMessage(window, kGreen); }));
}

}  // namespace
}  // namespace mainimage::test
