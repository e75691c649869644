#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "compat/os/files.h"
#include "tests/runtime/compare/ports.h"
#include "tests/support/drawing.h"
#include "tests/support/matchers.h"
#include "tests/support/platform.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string gradientWith(const std::string& code, const std::string& header = "") {
  return header + "\nbool held(int key) { return texelFetch(iChannel0, ivec2(key, 0), 0).x > .5; }\n" +
         mainImageOf("vec2 uv = p / iResolution.xy; o = vec4(uv, .5 + .4 * sin(iTime), 1);\n" + code + '\n');
}

/// Runs the two commands of a difference in a shell, and checks that their outputs differ.
void expectShownByRender(const Compared& compared, const TempFolder& folder) {
  ASSERT_EQ(compared.status, 1) << compared.json["summary"];
  std::vector<std::string> outputs;
  for (const std::string side : {"original", "port"}) {
    const std::string command = compared.json["render"][side];
    const ProcessResult result = runInShell(command, folder);
    ASSERT_EQ(result.status, 0) << command << '\n' << result.err;
    outputs.push_back(
        peekFile(folder / (side + (compared.json["first_difference"]["pass"] == "Sound" ? ".wav" : ".png"))));
  }
  EXPECT_TRUE(outputs[0] != outputs[1]) << compared.json["render"];
}

void expectDiffers(const std::string& original, const std::string& port, Words options = {}) {
  const TempFolder folder;
  options.push_back(kNoSearch);
  expectShownByRender(
      compareFiles(folder.write("the original", original), folder.write("port", port), options), folder);
}

struct HiddenMistake {
  const char* name;
  const char* original;
  const char* port = "";
};

class CompareExploration : public testing::TestWithParam<HiddenMistake> {};

TEST_P(CompareExploration, FindsTheInputAndARenderCommandForIt) {
  const char* header = "#iChannel0 \"Keyboard\"\n#iUniform float gain = 1. in {0., 4.}";
  expectDiffers(gradientWith(GetParam().original, header), gradientWith(GetParam().port, header));
}

INSTANTIATE_TEST_SUITE_P(
    , CompareExploration,
    testing::Values(
        HiddenMistake{"Portrait", "o.r = p.y / min(iResolution.x, iResolution.y);",
                      "o.r = p.y / iResolution.y;"},
        HiddenMistake{"Square", "if (iResolution.x == iResolution.y) o.r = 0.;"},
        HiddenMistake{"LargeImage", "if (p.x > 2100. && p.y > 700.) o.r = 0.;"},
        HiddenMistake{"Hour", "o.r = mod(iDate.w, 43200.) / 43200.;", "o.r = mod(iDate.w, 3600.) / 43200.;"},
        HiddenMistake{"OneDayOfTheYear", "o.r *= 1. - step(11., iDate.y) * step(abs(iDate.z - 25.), .5);"},
        HiddenMistake{"TimeDelta", "o.r = iTimeDelta * 20.;", "o.r = 1. / 3.;"},
        HiddenMistake{"FramesForSeconds", "o.r = sin(iTime);", "o.r = sin(float(iFrame) / 60.);"},
        HiddenMistake{"BriefScene", "float t = iTime * .1 - 20.; if (abs(t - 3.3) < .001) o.r = 0.;"},
        HiddenMistake{"OneFrame", "if (iFrame == 7777) o.r = 0.;"},
        HiddenMistake{"SceneWithoutAConstant", "if (iTime * iTime > 450. && iTime * iTime < 480.) o.r = 0.;"},
        HiddenMistake{"OneOfTwoKeys", "if (held(37) || held(39)) o.r = 0.;", "if (held(39)) o.r = 0.;"},
        HiddenMistake{"ComputedKey", "if (held(int(sqrt(iResolution.z * 8100.)))) o.r = 0.;"},
        HiddenMistake{"KeyAtALateTime", "if (held(66) && iTime > 200. && iMouse.z > 0.) o.r = 0.;"},
        HiddenMistake{
            "Button",
            "vec2 m = iMouse.xy / iResolution.xy; if (m.x > .1 && m.x < .14 && m.y > .9) o.r = 0.;"},
        HiddenMistake{"UniformAtOneEnd", "o.r *= gain / 4.;", "o.r *= min(gain, 3.9) / 4.;"},
        HiddenMistake{"TwoLevelsInOnePixel", "if (ivec2(p) == ivec2(9)) o.r += 2.2 / 255.;"}),
    [](const auto& each) { return each.param.name; });

TEST(CompareCommands, LendThePortTheOriginalsChannels) {
  expectDiffers(gradientWith("if (!held(70)) o.r = 0.;", "#iChannel0 \"Keyboard\""),
                gradientWith("if (!held(71)) o.r = 0.;"));
}

TEST(CompareUniforms, ArePairedDespiteAPrefixAndVariedUnlessSet) {
  const std::string original = gradientWith("o.r *= gain;", "#iUniform float gain = .5 in {0., 1.}");
  EXPECT_EQ(compareTexts(original, gradientWith("o.r *= u_gain;", "#iUniform float u_gain = .5")).status, 0);
  expectDiffers(original, gradientWith("o.r *= .5;"));
  const std::string unrelated = gradientWith("o.r *= 2. * level;", "#iUniform float level = .25");
  EXPECT_THAT(compareTexts(original, unrelated).causes(), ElementsAre("unpaired-uniform"));
  EXPECT_EQ(compareTexts(original, gradientWith("o.r *= .5;"), {"--set=gain=.5"}).status, 0);
}

TEST(CompareEvidence, CountsBranchesAndListsTheLinesThatNeverRan) {
  const std::string code = "if (iTime > 900.) o.g = 0.;\nif (uv.x > 2.) {\n  o.r = uv.y > .5 ? 0. : 1.;\n}";
  for (const char* api : {"--gl=core", "--gl=es"}) {
    const Compared compared =
        compareTexts(gradientWith(code), gradientWith("if (900. < iTime) o.g = 0.;"), {api});
    EXPECT_EQ(compared.status, 0);
    EXPECT_THAT(compared.json["summary"].get<std::string>(),
                containsPattern("^5 of 8 branches, [0-9]+ frames$"));
    const Json& lines = compared.json["evidence"]["never_ran"];
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_EQ(lines[0]["side"], "original");
    EXPECT_EQ(lines[0]["text"], "if (uv.x > 2.) {");
    EXPECT_EQ(lines[0]["last_line"], lines[0]["line"].get<int>() + 2);
  }
}

TEST(CompareEvidence, CoversManyBranchesAndDiscardedPixels) {
  std::string code = "if (p.y < 1.) discard;\n";
  for (int i = 1; i <= 60; ++i) code += fmt::format("if (uv.x > {} / 64.) o.r *= .99;\n", i + .5);
  const Compared compared =
      compareTexts(gradientWith(code), gradientWith(code + "o.a = 1.;"), {"--size=64x8", "--effort=.1"});
  EXPECT_THAT(compared.json["summary"].get<std::string>(), HasSubstr("244 of 244 branches"));
}

TEST(CompareEvidence, IsInconclusiveForWhatCouldNotBeSeen) {
  const std::string waiting = "if (exp(iTime * 1e-6) > 30.) o.r = ";
  EXPECT_THAT(compareTexts(gradientWith(waiting + ".3;"), gradientWith(waiting + ".4;")).causes(),
              ElementsAre("untested-code"));
  EXPECT_EQ(compareTexts(gradientWith(waiting + ".3;"), gradientWith(waiting + "(.30); o.a = 1.;")).status,
            0);
  EXPECT_THAT(compareTexts(gradientWith("if (held(37)) o.r = 0.;"), gradientWith("")).causes(),
              ElementsAre("empty-channel"));
}

TEST(CompareEvidence, NeedsNoFrameForIdenticalCode) {
  const Compared compared =
      compareTexts(spiralOriginal(), spiralOriginal({{"float glow", "// A glow.\nfloat  glow"}}));
  EXPECT_EQ(compared.status, 0);
  EXPECT_EQ(compared.json["evidence"]["identical"], true);
  EXPECT_EQ(compared.json["evidence"]["frames"], 0);
}

TEST(CompareEvidence, CoversThePassesThatAScriptDraws) {
  const auto sketch = [](const std::string& code) {
    return "let s; function setup() { createCanvas(windowWidth, windowHeight, WEBGL); noStroke(); s = "
           "createShader(\n"
           "`attribute vec3 aPosition; void main() { gl_Position = vec4(aPosition.xy * 2. - 1., 0, 1); }`,\n"
           "`precision highp float; uniform float lit; void main() { gl_FragColor = vec4(gl_FragCoord.xy / "
           "200., 0, 1);\n"
           "if (lit > .5) gl_FragColor.b = 1.; }`); }\n"
           "function draw() { shader(s); s.setUniform('lit', " +
           code + "); rect(0, 0, width, height); }\n";
  };
  const std::string original = sketch("keyIsDown(LEFT_ARROW) ? 1 : 0");
  EXPECT_THAT(compareTexts(original, sketch("+keyIsDown(37)")).json["summary"].get<std::string>(),
              HasSubstr("4 of 4 branches"));
  expectDiffers(original, sketch("0"));
}

TEST(CompareGame, DiffersIfThePaddleCannotMoveLeft) {
  const TempFolder folder;
  const std::filesystem::path bricks = projectFile("samples/bricks");
  std::filesystem::copy(bricks, folder / "port");
  folder.write("port/game.glsl",
               withReplacements(peekFile(bricks / "game.glsl"), {{"isKeyDown(Key_LeftArrow) || ", ""}}));
  expectShownByRender(compareFiles(bricks.string(), folder / "port", {kNoSearch}), folder);
}

TEST(CompareSound, DiffersInATenthOfASecondAfterTwoMinutes) {
  const TempFolder folder;
  for (const auto& [name, gap] : {std::pair("a", "1."), {"b", "step(.05, abs(t - 140.5))"}}) {
    folder.write(fmt::format("{}/image.glsl", name),
                 "// @mainimage pass \"Sound\" \"sound.glsl\"\n" + gradientWith(""));
    folder.write(fmt::format("{}/sound.glsl", name),
                 fmt::format("vec2 mainSound(int s, float t) {{ return vec2(fract(t * 99.) * {}); }}", gap));
  }
  expectShownByRender(compareFiles(folder / "a", folder / "b", {kNoSearch, "--size=8x8"}), folder);
}

TEST(CompareMedia, TellsCopiesAndConversionsFromSwappedAndMissingFiles) {
  const TempFolder folder;
  for (const auto& [name, code] :
       {std::pair("one.mp4", ""), {"two.mp4", "o = 1. - o;"}, {"converted.webm", ""}})
    ASSERT_EQ(runMainimage({"render", folder.write("clip.glsl", gradientWith(code)), "-o", folder / name,
                            "--size=32x16", "--frames=2"})
                  .status,
              0);
  std::filesystem::copy(folder / "one.mp4", folder / "copy.mp4");
  const auto showing = [&](const char* first, const char* second) {
    return folder.write(
        fmt::format("{}-{}.glsl", first, second),
        gradientWith("o = uv.x < .5 ? texture(iChannel0, uv) : texture(iChannel1, uv);",
                     fmt::format("#iChannel0 \"file://{}\"\n#iChannel1 \"file://{}\"", first, second)));
  };
  const std::string original = showing("one.mp4", "two.mp4");
  EXPECT_EQ(compareFiles(original, showing("copy.mp4", "two.mp4")).status, 0);
  EXPECT_EQ(compareFiles(original, showing("converted.webm", "two.mp4")).status, 0);
  expectShownByRender(compareFiles(original, showing("two.mp4", "one.mp4"), {kNoSearch}), folder);
  const Compared missing = compareFiles(original, showing("one.mp4", "absent.mp4"));
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.causes(), ElementsAre("missing-media"));
}

TEST(CompareVideo, MatchesDespiteSubsampledColour) {
  const TempFolder folder;
  const std::string silk = projectFile("samples/dialects/silk.twigl.glsl");
  ASSERT_EQ(runMainimage({"render", silk, "-o", folder / "silk.mp4", "--size=160x90", "--frames=8"}).status,
            0);
  EXPECT_EQ(compareFiles(silk, folder / "silk.mp4").status, 0);
}

}  // namespace
}  // namespace mainimage::test
