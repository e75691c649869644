#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/base/code_text.h"
#include "compat/base/json.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "tests/support/browser.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class PortTargets : public testing::Test {
 protected:
  [[nodiscard]] ProcessResult port(const std::string& source, const char* target, Words more = {}) const {
    std::filesystem::remove_all(folder / "out");
    more.insert(more.begin(), {"port", source, "--to", target, "-o", folder / "out"});
    return runMainimage(more);
  }

  void expectMatch(const std::string& source, const char* target, Words more = {}) const {
    more.emplace_back("--json");
    EXPECT_THAT(port(source, target, more).out, HasSubstr(R"("verdict":"match")"))
        << source << " to " << target;
  }

  /// A Shadertoy shader, with these inputs as JSON.
  [[nodiscard]] std::string shaderJson(const std::string& code, const std::string& inputs = "[]",
                                       const std::string& text = "Plain") const {
    const Json pass = {{"type", "image"}, {"code", code}, {"inputs", Json::parse(inputs)}};
    return folder.write("in.json", Json({{"info", {{"id", "Ab1Cd2"}, {"name", text}, {"username", text}}},
                                         {"renderpass", {pass}}})
                                       .dump());
  }

  [[nodiscard]] std::string written(const std::string& name) const {
    return readFile(folder / ("out/" + name));
  }

  TempFolder folder;
  std::string gradient = mainImageOf("o += vec4(p / iResolution.xy, fract(iTime), 1) + iMouse / 999.;");
};

TEST_F(PortTargets, BuffersAndInputsSurviveEveryGlslTarget) {
  folder.write("trail/a.glsl",
               "#iChannel0 \"self\"\n" + mainImageOf("o += .9 * texture(iChannel0, p / iResolution.xy) + "
                                                     "exp(-length(p - iMouse.xy) / 30.) * sin(iTime);"));
  folder.write("trail/image.glsl",
               "#iChannel0 \"file://a.glsl\"\n#iUniform float gain = 0.5\n" +
                   mainImageOf("o = gain * texture(iChannel0, p / iChannelResolution[0].xy) + p.x / 400.;"));
  for (const char* target : {"glsl", "webgl", "p5", "three"}) expectMatch(folder / "trail", target);
  expectMatch(folder / "trail", "glsl", {"--glsl-version", "330"});
  EXPECT_THAT(written("buffer-a.frag"), testing::StartsWith("#version 330 core\n"));
}

TEST_F(PortTargets, ASinglePassIsAnOrdinarySketch) {
  expectMatch(shaderJson(gradient), "p5");
  EXPECT_FALSE(std::filesystem::exists(folder / "out/passes.js"));
  const std::string code = written("image.frag");
  EXPECT_EQ(code.find("void main"), code.rfind("void main")) << "p5.js cuts the text at a second one";
}

TEST_F(PortTargets, OtherDialectsPortToo) {
  const auto sample = [](const std::string& name) { return projectFile("samples/dialects/" + name); };
  expectMatch(sample("comets.sandbox.frag"), "glsl");
  expectMatch(sample("lantern.p5.js"), "webgl");
  expectMatch(sample("silk.twigl.glsl"), "unity");
  expectMatch(sample("tiles.shader"), "shadertoy");
  EXPECT_THAT(port(sample("moire.wgld.frag"), "folder", {"--no-check"}).err, HasSubstr("no hover"));
}

TEST_F(PortTargets, SizedBuffersAndManyChannelsReachTheWeb) {
  const std::string shaders = projectFile("tests/compat/formats/isf/shaders/");
  expectMatch(shaders + "six-images.fs", "webgl");
  expectMatch(shaders + "pixelate.fs", "p5", {"--channel0", shaders + "tile.png"});
  EXPECT_THAT(written("passes.js"), HasSubstr(R"(valueOf("WIDTH"))"));
}

TEST_F(PortTargets, StockImagesNeedAFileOrAStandIn) {
  const std::string source =
      shaderJson(mainImageOf("o = texture(iChannel2, p / 37.) + .3 * texture(iChannel1, p.xyy / 50.);"),
                 R"([{"channel": 2, "type": "texture", "id": "4sf3Rn", "filepath": "/presets/tex10.png",
           "sampler": {"filter": "nearest", "wrap": "repeat", "vflip": "false"}},
          {"channel": 1, "type": "volume", "id": "XdX3Rr", "sampler": {"filter": "linear", "wrap": "repeat"},
           "filepath": "/media/a/aea6b99da1d53055107966b59ac5444fc8bc7b3ce2d0bbb6a4a3cbae1d97f3aa.bin"}])");
  EXPECT_THAT(port(source, "webgl").err, HasSubstr("Gray Noise Small"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
  for (const char* target : {"webgl", "unity"}) expectMatch(source, target, {"--stand-ins"});
  EXPECT_THAT(written("InputsOf_Ab1Cd2.cs"),
              HasSubstr(R"(LoadTexture("stand-in-gray-noise-small", false), FilterMode.Point)"));
}

TEST_F(PortTargets, UnityRenamesNamesThatHlslReserves) {
  expectMatch(shaderJson("// Terms: MIT.\nfloat lerp(float a) { return -a; } struct v2f { float point; };\n" +
                         mainImageOf("v2f frac = v2f(mod(lerp(p.x), 9.)); o.xy = frac.point * p * mat2(1, 2, "
                                     "0, 1) / 999. + dFdy(p.y) / 4.;")),
              "unity");
  EXPECT_THAT(written("Ab1Cd2.shader"),
              AllOf(HasSubstr("// Terms: MIT."), HasSubstr("shadertoy.com/view/Ab1Cd2")));
}

TEST_F(PortTargets, UnityFoldsConstantsFromFloats) {
  ASSERT_EQ(port(shaderJson(mainImageOf("o = p.xyxy * cos(1.7);")), "unity", {"--no-check"}).status, 0);
  EXPECT_THAT(written("Ab1Cd2.shader"), HasSubstr("0.12884454f")) << "the double 1.7 gives 0.1288445f";
}

TEST_F(PortTargets, UnityKeepsAnImageAndAVolumeOfOneNameApart) {
  const std::string imageFile = folder.write("a.png", pngOf({2, 1}, {kRed, kGreen}));
  const std::string volume = folder.write("a.bin", {"BIN\0\1\0\0\0\1\0\0\0\1\0\0\0\4\0\0\0\0\0\xFF\xFF", 24});
  const std::string source =
      folder.write("two.glsl", mainImageOf("o = texture(iChannel0, p / 40.) + texture(iChannel1, p.xyy);"));
  expectMatch(source, "unity", {"--channel0", imageFile, "--channel1", volume});
  EXPECT_THAT(written("InputsOf_two.cs"),
              AllOf(HasSubstr("LoadTexture(\"a\""), HasSubstr("LoadVolume(\"bin/a\"")));
}

TEST_F(PortTargets, RefusesByName) {
  const auto refusal = [&](const std::string& source, const char* target, const Words& more = {}) {
    const ProcessResult outcome = port(source, target, more);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
    return outcome.err;
  };
  EXPECT_THAT(refusal(projectFile("samples/ink"), "unity"), HasSubstr("Buffer A"));
  EXPECT_THAT(refusal(projectFile("samples/chimes"), "unity"), HasSubstr("--without-sound"));
  const std::string listener = shaderJson(mainImageOf("o = texture(iChannel3, p);"),
                                          R"([{"channel": 3, "type": "musicstream", "filepath": "a/song"}])");
  EXPECT_THAT(refusal(listener, "webgl"), HasSubstr("iChannel3 is a SoundCloud stream"));
  EXPECT_THAT(refusal(listener, "unity"), HasSubstr("iChannel3"));
  const std::string frames = folder.write("frames.json", R"([{"iTime": 1}, {"iTime": 2}])");
  EXPECT_THAT(refusal(shaderJson(gradient), "glsl", {"--uniforms", frames}), HasSubstr("uniform iTime"));
}

TEST_F(PortTargets, UntrustedTextStaysText) {
  const std::string text = "</script><b>\" ENDCG {{script}}\n\u2028alert(1)\\";
  const std::string source = shaderJson("// </SCRIPT><!-- ENDCG\n" + gradient, "[]", text);
  expectMatch(source, "webgl");
  const std::string page = written("index.html");
  folder.write("out/beside.glsl", gradient);
  EXPECT_EQ(listShaderFiles(folder / "out").size(), 2U) << "a page hides no shader";
  EXPECT_EQ(countWord(page, "</script>"), 3);
  EXPECT_THAT(page,
              AllOf(Not(HasSubstr("</SCRIPT")), Not(HasSubstr("<!--")), HasSubstr("<title>&#60;/script")));

  ASSERT_EQ(port(source, "p5", {"--no-check"}).status, 0);
  EXPECT_THAT(withoutComments(written("sketch.js")), Not(HasSubstr("alert")));
  EXPECT_THAT(written("sketch.js"), Not(HasSubstr("\u2028")));
  expectMatch(source, "unity");
  EXPECT_EQ(countWord(written("Ab1Cd2.shader"), "ENDCG"), 1);
}

TEST_F(PortTargets, SaysWhenThePortDiffers) {
  // Shadertoy has no mirrored repeat.
  folder.write("m/a.png", pngOf({2, 1}, {kRed, kGreen}));
  folder.write("m/image.glsl", "#iChannel0 \"file://a.png\"\n#iChannel0::WrapMode \"Mirror\"\n" +
                                   mainImageOf("o = texture(iChannel0, p / 40.);"));
  const ProcessResult outcome = port(folder / "m", "shadertoy");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("differs"));
  EXPECT_EQ(port(folder / "m", "shadertoy", {"--no-check"}).status, 0);
}

TEST_F(PortTargets, ThePageHasShadertoysMouseAndKeyboard) {
  SKIP_WITHOUT_PROGRAM("chromium");
  const ProcessResult outcome = run({"/usr/bin/python3", "-B", projectFile("tools/verify/match_ports.py"),
                                     "webgl", "--inputs", "--program", mainimageWith({}).front()});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(PortTargets, ThePageServesAVisitor) {
  SKIP_WITHOUT_PROGRAM("chromium");
  const ProcessResult outcome = run({"/usr/bin/python3", "-B", projectFile("tools/verify/visit_port.py"),
                                     "webgl", "--program", mainimageWith({}).front()});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace mainimage::test
