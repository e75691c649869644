#include "compat/formats/folder/folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/formats/folder/directives.h"
#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class ShaderFolder : public TempFolder {
 public:
  [[nodiscard]] Shader read(const std::string& image) const {
    return openSource(write("shader/main.glsl", image)).pick();
  }

  void add(const std::string& name, const std::string& bytes) const { write("shader/" + name, bytes); }

  /// "file:line id" of the first error in translating it.
  [[nodiscard]] std::string faultOf(const std::string& image) const {
    try {
      const Shader shader = read(image);
      for (const Pass& pass : shader.passes) std::ignore = translate(shader, pass);
    } catch (const ShaderError& error) {
      const Diagnostic& first = error.diagnostics().front();
      return fmt::format("{}:{} {}", first.location.file, first.location.line, first.id);
    }
    return "none";
  }

  [[nodiscard]] std::vector<std::string> listing() const {
    std::vector<std::string> names;
    for (const fs::path& file : listShaderFiles(path()))
      names.push_back(file.lexically_relative(path()).generic_string());
    return names;
  }
};

class FolderDrawing : public DrawingTest {
 protected:
  [[nodiscard]] Rgba colorAfter(Shader shader, int frames) const {
    Renderer renderer = rendererOf(std::move(shader));
    for (int frame = 0; frame < frames; ++frame) renderer.draw({.frame = frame});
    return pixelOf(imageOf(renderer));
  }

  ShaderFolder folder;
};
FOR_EVERY_DRIVER(FolderDrawing);

TEST_P(FolderDrawing, BuffersRunAfterThoseThatTheyRead) {
  folder.add("sub/count.glsl", "#iChannel0 \"self\"\n" + mainImageOf("o = texture(iChannel0, p) + 1.;"));
  folder.add("sub/twice.glsl",
             "#iChannel2 'file://count.glsl'\n" + mainImageOf("o = 2. * texture(iChannel2, p);"));
  const std::string image =
      "#iChannel1 \"file://sub/twice.glsl\"\n" + greenIf("texture(iChannel1, p).x == 6.");
  EXPECT_EQ(colorAfter(folder.read(image), 3), kGreen);
}

TEST_P(FolderDrawing, ListedBuffersRunInTheListedOrder) {
  folder.add("count.glsl", mainImageOf("o = vec4(iFrame);"));
  folder.add("late.glsl", "#iChannel0 \"file://count.glsl\"\n" + mainImageOf("o = texture(iChannel0, p);"));
  const Shader shader = folder.read(
      "// @mainimage pass \"Buffer D\" \"late.glsl\"\n// @mainimage pass \"Buffer B\" \"count.glsl\"\n"
      "#iChannel0 \"file://late.glsl\"\n" +
      greenIf("texture(iChannel0, p).x == 1."));
  EXPECT_EQ(nameOf(shader.passes[1]), "Buffer D");
  EXPECT_EQ(colorAfter(shader, 3), kGreen);
}

TEST_P(FolderDrawing, TheImagePassCanReadItself) {
  const Shader shader =
      folder.read("#iChannel0 \"self\"\nvoid main() { gl_FragColor = texture2D(iChannel0, vec2(0)) + .2; }");
  EXPECT_EQ(colorAfter(shader, 3), (Rgba{153, 153, 153, 255}));
}

TEST_P(FolderDrawing, ImagesAreFlippedAndRepeatUnlessToldOtherwise) {
  folder.add("a.png", pngOf({1, 2}, {kRed, kGreen}));
  const auto colorAt = [&](const std::string& settings, double v) {
    return colorOf(folder.read("#iChannel0 \"file://a.png\"\n" + settings + '\n' +
                               mainImageOf(fmt::format("o = textureLod(iChannel0, vec2(.5, {}), 0.);", v))));
  };
  EXPECT_EQ(colorAt("", 1.25), kGreen);
  EXPECT_EQ(colorAt("// @mainimage iChannel0::VFlip \"Off\"", 0.25), kRed);
  EXPECT_EQ(colorAt("#iChannel0::WrapMode \"Clamp\"", 2.25), kRed);
  EXPECT_EQ(colorAt("#iChannel0::WrapMode \"Mirror\"", 1.25), kRed);
  EXPECT_EQ(colorAt("#iChannel0::WrapMode \"Mirror\"", 1.75), kGreen);
  EXPECT_NE(colorAt("", 0.45), kGreen);
  EXPECT_EQ(colorAt("#iChannel0::MagFilter \"Nearest\"", 0.45), kGreen);
}

TEST_P(FolderDrawing, AWildcardNamesSixFaces) {
  for (const char* face : {"posx", "negx", "posy", "negy", "posz", "negz"}) {
    folder.add(fmt::format("sky/{}.png", face),
               pngOf({1, 1}, {face == std::string_view("negy") ? kGreen : kRed}));
  }
  const Shader shader = folder.read("#iChannel0 \"file://sky/{}.png\"\n#iChannel0::Type \"CubeMap\"\n" +
                                    mainImageOf("o = texture(iChannel0, vec3(0, -1, 0));"));
  EXPECT_EQ(colorOf(shader), kGreen);
  EXPECT_EQ(shader.files.size(), 7U);
}

TEST_P(FolderDrawing, ChannelsPastTheFourthTakeSpareOnes) {
  folder.add("a.png", pngOf({1, 1}, {kGreen}));
  EXPECT_EQ(colorOf(folder.read("#iChannel7 \"a.png\"\n" +
                                mainImageOf("o = texture(iChannel7, p) + texture(iChannel3, p).r;"))),
            kGreen);
}

TEST_P(FolderDrawing, UniformsHaveTheirValuesEvenInWhatIsIncludedEarlier) {
  folder.add("common.glsl", "float twice() { return 2. * size; }");
  EXPECT_EQ(colorOf(folder.read("#include \"common.glsl\"\n#iUniform float size = 1.5\n"
                                "#iUniform ivec2 cells = ivec2(3)\n" +
                                greenIf("twice() == 3. && cells == ivec2(3, 3)"))),
            kGreen);
}

TEST_P(FolderDrawing, TheKeyboardHasTheExtensionsFunctions) {
  Renderer renderer = rendererOf(
      folder.read("#iKeyboard\n" + mainImageOf("o = vec4(isKeyDown(Key_F12), isKeyReleased(Key_F12), "
                                               "isKeyPressed(Key_F12) && isKeyToggled(Key_F12), 1);")),
      {16, 16});
  Keyboard keyboard;
  auto next = [&, frame = 0]() mutable {
    renderer.draw({.frame = frame++, .keyboard = keyboard.nextFrame()});
    return pixelOf(imageOf(renderer));
  };
  keyboard.press(123);
  EXPECT_EQ(next(), (Rgba{255, 0, 255, 255}));
  EXPECT_EQ(next(), kRed);
  keyboard.release(123);
  EXPECT_EQ(next(), kGreen);
  EXPECT_EQ(next(), kBlack);
}

TEST(ReadFolder, UniformsFillTheirBindings) {
  const Shader shader = ShaderFolder().read(
      "#iUniform float a = 1.0 in { -2.5, 5e1 } step 0.2 // A slider.\n"
      "#iUniform color3 b = color3(1.0, .5, 0)\n#iUniform vec4 c = vec4(vec2(1), 2, 3);\n"
      "#iUniform int d in {2, 9}\n");
  const UniformBinding& a = shader.uniforms.at("a");
  EXPECT_THAT(a.constant, ElementsAre(1));
  EXPECT_EQ(std::tuple(a.hint.lowest, a.hint.highest, a.hint.step), std::tuple(-2.5, 50, 0.2));
  EXPECT_THAT(shader.uniforms.at("b").constant, ElementsAre(1, 0.5, 0));
  EXPECT_TRUE(shader.uniforms.at("b").hint.isColor);
  EXPECT_THAT(shader.uniforms.at("c").constant, ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(shader.uniforms.at("d").constant, ElementsAre(2));
  EXPECT_EQ(shader.uniforms.at("d").hint.step, 1);
}

TEST(ReadFolder, ErrorsNameTheUsersFileAndLine) {
  const ShaderFolder folder;
  folder.add("lib/outer.glsl", "\n#include \"inner.glsl\"\n\nfloat b = ;\n");
  folder.add("lib/inner.glsl", "float a;\r\n");
  folder.add("buffer.glsl", "#iKeyboard\r\n\r\n\r\nvoid mainImage(\r\n");
  folder.add("typo.glsl", "\n\n#iChannel0::WrapMode \"Wrap\"\n");
  EXPECT_THAT(folder.faultOf("#include \"lib/outer.glsl\"\n"), HasSubstr("lib/outer.glsl:4 "));
  EXPECT_THAT(folder.faultOf("// A\n#include \"lib/inner.glsl\"\n\nint c = ;"), HasSubstr("main.glsl:4 "));
  EXPECT_THAT(folder.faultOf("#iChannel0 \"buffer.glsl\"\n" + mainImageOf("")), HasSubstr("buffer.glsl:"));
  EXPECT_EQ(folder.faultOf("#include \"typo.glsl\""), "typo.glsl:3 bad-directive");
}

TEST(ReadFolder, RefusesWhatItCannotFollow) {
  const ShaderFolder folder;
  folder.add("ring.glsl", "#include \"main.glsl\"");
  folder.add("binary.glsl", std::string("a\0b", 3));
  for (const auto& [line, id] : std::vector<std::pair<std::string, std::string>>{
           {"#include \"absent.glsl\"", "missing-file"},
           {"#include \".\"", "missing-file"},
           {"#include \"binary.glsl\"", "not-text"},
           {"#include \"main.glsl\"", "include-cycle"},
           {"#include \"open", "bad-directive"},
           {"#iChannel0 a.png", "bad-directive"},
           {"#iChannel32 \"a.png\"", "bad-directive"},
           {"#iChannel0 \"a_{}.png\"", "bad-directive"},
           {"#iChannel0 \"https://example.org/a.glsl\"", "outside-folder"},
           {"#iUniform float a", "bad-directive"},
           {"#iUniform float iTime = 1", "bad-directive"},
           {"#iUniform vec3 a = vec2(1, 2)", "bad-directive"},
           {"#iUniform int a = 1.5", "bad-directive"},
           {"#iUniform float a = 1 in { 2, 0 }", "bad-directive"},
           {"#iVertex \"v.glsl\"", "unsupported-directive"},
           {"// @mainimage pass \"Buffer 5\" \"ring.glsl\"", "bad-directive"},
           {"// @mainimage format 2", "unknown-format"}}) {
    EXPECT_EQ(folder.faultOf("\n" + line + "\n" + mainImageOf("")), "main.glsl:2 " + id) << line;
  }
  EXPECT_EQ(folder.faultOf("#include \"ring.glsl\""), "main.glsl:1 include-cycle");
  EXPECT_EQ(folder.faultOf("#iUniform int a = 1\n#iUniform int a = 2"), "main.glsl:2 bad-directive");
}

TEST(ReadFolder, PathsStayInsideTheFolder) {
  const ShaderFolder folder;
  const std::string outside = folder.write("outside.glsl", mainImageOf(""));
  folder.add("inside.glsl", "");
  folder.add("sub/up.glsl", "#include \"../inside.glsl\"");
  std::vector<std::string> paths = {"../outside.glsl", "..\\outside.glsl", outside};
  if (folder.link("shader/link.glsl", outside) && folder.link("shader/door", folder.path()))
    paths.insert(paths.end(), {"link.glsl", "door/outside.glsl"});
  for (const std::string& path : paths) {
    EXPECT_EQ(folder.faultOf(fmt::format("#include \"{}\"", path)), "main.glsl:1 outside-folder");
    EXPECT_EQ(folder.faultOf(fmt::format("#iChannel0 \"file://{}\"", path)), "main.glsl:1 outside-folder");
  }
  EXPECT_EQ(folder.faultOf("#iChannel0 \"file://../a.png\""), "main.glsl:1 outside-folder");
  EXPECT_EQ(folder.faultOf("#include \"sub/up.glsl\"\n" + mainImageOf("")), "none");
  const Shader pasted = readFolderShader(fmt::format("#include \"{}\"", outside), {"clipboard"});
  EXPECT_EQ(pasted.faults.at(0).id, "missing-file");
}

TEST(ReadFolder, APathMayStepOutOfItsWildcard) {
  const Shader shader =
      ShaderFolder().read("#iChannel0 \"{}/../a.png\"\n#iChannel0::Type \"CubeMap\"\n" + mainImageOf(""));
  EXPECT_EQ(shader.passes[0].channels[0].media.path, "a.png");
}

TEST(ReadFolder, StopsAtItsLimits) {
  const ShaderFolder folder;
  for (int i = 0; i < 20; ++i)
    folder.add(fmt::format("{}.glsl", i), fmt::format("#include \"{0}.glsl\"\n#include \"{0}.glsl\"", i + 1));
  folder.add("20.glsl", ";");
  EXPECT_THAT(folder.faultOf("#include \"0.glsl\""), HasSubstr("too-large"));
  for (int i = 0; i <= folder::kMaxIncludeDepth; ++i)
    folder.add(fmt::format("{}.glsl", i), fmt::format("#include \"{}.glsl\"", i + 1));
  EXPECT_THAT(folder.faultOf("#include \"0.glsl\""), HasSubstr("too-large"));
  for (int i = 0; i <= kMaxBuffers; ++i)
    folder.add(fmt::format("{}.glsl", i), fmt::format("#iChannel0 \"{}.glsl\"", i + 1));
  EXPECT_EQ(folder.faultOf("#iChannel0 \"0.glsl\""), "25.glsl:1 too-many-buffers");
  std::string many;
  for (int i = 0; i < folder::kMaxDirectives; ++i) many += "#iKeyboard\n";
  folder.add("many.glsl", many);
  EXPECT_EQ(folder.faultOf("#include \"many.glsl\""), "many.glsl:10000 too-large");
}

TEST(ReadFolder, AMissingIncludeCountsOnlyWhereItsConditionHolds) {
  const ShaderFolder folder;
  EXPECT_EQ(folder.faultOf("#if 0\n#include \"absent.glsl\"\n#endif\n" + mainImageOf("")), "none");
  EXPECT_EQ(folder.faultOf("#if 1\n#include \"absent.glsl\"\n#endif\n"), "main.glsl:2 directive");
}

TEST(ReadFolder, AnIncludeIsReadOnlyWhereTheDialectsMacrosActivateIt) {
  const ShaderFolder folder;
  folder.add("on.glsl", "float on;");
  folder.add("off.glsl", "float off;");
  const auto includeIf = [](const char* condition) {
    return fmt::format("#if {}\n#include \"on.glsl\"\n#else\n#include \"off.glsl\"\n#endif\n", condition);
  };
  for (const std::string& code : {includeIf("defined SHADER_TOY && HW_PERFORMANCE") + mainImageOf("on = 1.;"),
                                  "#version 330\n" + includeIf("!defined HW_PERFORMANCE") +
                                      "out vec4 c;\nvoid main() { c = vec4(on); }"})
    EXPECT_EQ(folder.faultOf(code), "none") << code;
  EXPECT_EQ(folder.read(includeIf("1") + mainImageOf("")).files.size(), 2U);
  EXPECT_EQ(folder.faultOf(
                "#ifdef BUFFER_0\n#include \"on.glsl\"\nvoid main() { gl_FragColor = vec4(on); }\n#else\n"
                "uniform sampler2D u_buffer0;\nvoid main() { gl_FragColor = texture2D(u_buffer0, vec2(0)); "
                "}\n#endif"),
            "none");
}

TEST(ReadFolder, ListsEveryFileEvenWhenOneIsWrong) {
  const ShaderFolder folder;
  folder.add("common.glsl", "");
  folder.add("a.glsl", "#include \"common.glsl\"\n#include \"absent.glsl\"");
  std::vector<std::string> names;
  for (const fs::path& file : folder.read("#include \"common.glsl\"\n#iChannel0 \"a.glsl\"").files)
    names.push_back(file.lexically_relative(folder / "shader").generic_string());
  EXPECT_THAT(names, UnorderedElementsAre("main.glsl", "common.glsl", "a.glsl", "absent.glsl"));
}

TEST(ReadFolder, CommonIsWhatEveryPassIncludesFirst) {
  const ShaderFolder folder;
  const std::string image = "// Title\n#iChannel0 \"a.glsl\"\n#include \"common.glsl\"\n";
  folder.add("common.glsl", "float shared;");
  folder.add("a.glsl", "#include \"common.glsl\"\n");
  EXPECT_EQ(folder.read(image).common.size(), 1U);
  folder.add("a.glsl", "#define FIRST\n#include \"common.glsl\"\n");
  EXPECT_TRUE(folder.read(image).common.empty());
}

TEST(ReadFolder, OnlyADirectiveInPlainCodeCounts) {
  EXPECT_TRUE(usesFolderConvention("/* a */\n  #iKeyboard"));
  EXPECT_TRUE(usesFolderConvention("// /*\n#include \"a\""));
  EXPECT_TRUE(usesFolderConvention("// @mainimage format 1\n/*\n```\n*/"));
  for (const char* text : {"//#iKeyboard", "/*\n#iKeyboard\n*/", "// a \\\n#iKeyboard", "#include <common>",
                           "#define iChannel0 iChannel1", "CGPROGRAM\n#include \"UnityCG.cginc\"",
                           "Try:\n```glsl\n#iKeyboard\n```", "<html>\n#include \"a\""}) {
    EXPECT_FALSE(usesFolderConvention(text)) << text;
  }
}

TEST(ReadFolder, AShadersPartsAreNotListedAsShaders) {
  const ShaderFolder folder;
  folder.write("loose.glsl", "#iChannel0 \"file://loose.glsl\"");
  folder.write("theirs/zoom.glsl", "#iChannel0 \"file://a.glsl\"\n#iUniform broken");
  folder.write("theirs/a.glsl", "#include \"lib/b.glsl\"\n#iChannel1 \"b.glsl\"");
  folder.write("theirs/b.glsl", "#iChannel1 \"a.glsl\"");
  folder.write("theirs/lib/b.glsl", "");
  folder.write("ours/image.glsl", "// @mainimage format 1");
  folder.write("ours/notes.txt", "");
  folder.write("ours/variant/image.glsl", "// @mainimage format 1");
  folder.write("ring/a.glsl", "#iChannel0 \"b.glsl\"");
  folder.write("ring/b.glsl", "#iChannel0 \"a.glsl\"");
  EXPECT_THAT(folder.listing(), ElementsAre("loose.glsl", "ours/image.glsl", "ours/variant/image.glsl",
                                            "ring/a.glsl", "theirs/zoom.glsl"));
}

TEST(ReadFolder, DamagedDirectivesGiveAShaderOrAFaultWithALine) {
  const ShaderFolder folder;
  const std::string whole =
      "// @mainimage title \"a\\n\"\n// @mainimage pass \"Sound\" \"b.glsl\"\n#iChannel0 \"file://b.glsl\"\n"
      "#iChannel5 \"c_{}.png\"\n#iChannel5::Type \"CubeMap\"\n#iKeyboard\n#define iChannel1 iKeyboard\n"
      "#iUniform vec2 a = vec2(1, -2.) in { 0, 1 } step .1 /* b */\n#include \"b.glsl\"\n";
  folder.add("b.glsl", "");
  std::mt19937 random(4);
  int faults = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text = whole;
    for (int edit = 0; edit < 2; ++edit)
      text.replace(random() % text.size(), random() % 4, whole.substr(random() % whole.size(), random() % 4));
    const Shader shader = readFolderShader(text, {"main.glsl", folder / "shader"});
    ASSERT_EQ(shader.passes.at(0).kind, PassKind::Image) << text;
    for (const Diagnostic& fault : shader.faults) ASSERT_GT(fault.location.line, 0) << text;
    faults += std::ssize(shader.faults);
  }
  EXPECT_THAT(faults, testing::AllOf(testing::Gt(100), testing::Lt(1400)));
}

}  // namespace
}  // namespace mainimage::test
