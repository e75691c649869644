#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/runtime/compare/ports.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Mistaken {
  const char* name;
  Replacements replacements;
  std::vector<std::string> causes;
  const char* words = "";  // The explanations must contain this text.
};

class CompareNames : public testing::TestWithParam<Mistaken> {};

TEST_P(CompareNames, TheMistakesAndNoOthers) {
  const Compared compared = compareTexts(spiralOriginal(), spiralPort(GetParam().replacements));
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.causes(), testing::UnorderedElementsAreArray(GetParam().causes));
  EXPECT_THAT(compared.json["explanations"].dump(), HasSubstr(GetParam().words));
}

std::vector<Mistaken> mistakenPorts() {
  const std::pair<std::string, std::string> flip = {"gl_FragCoord.xy",
                                                    "vec2(gl_FragCoord.x, u_resolution.y - gl_FragCoord.y)"};
  const std::pair<std::string, std::string> gamma = {"vec4(color, 1)", "vec4(pow(color, vec3(.4545)), 1)"};
  return {
      {"Flip", {flip}, {"y-flip"}},
      {"HalfPixel", {{"gl_FragCoord.xy", "gl_FragCoord.xy + .5"}}, {"pixel-centre"}},
      {"Density", {{"gl_FragCoord.xy", "gl_FragCoord.xy * 1.5"}}, {"pixel-density"}, "1.5 times"},
      {"SquareImage",
       {{"gl_FragCoord.xy", "gl_FragCoord.xy * vec2(u_resolution.y / u_resolution.x, 1)"}},
       {"aspect"}},
      {"Gamma", {gamma}, {"gamma"}, "too bright"},
      {"Alpha", {{"color, 1)", "color, .6)"}}, {"alpha"}},
      {"Blended", {{"color, 1)", "color * .6, 1)"}}, {"alpha"}, "blended"},
      {"MouseY", {{"= u_mouse", "= vec2(u_mouse.x, size.y - u_mouse.y)"}}, {"mouse-y"}},
      {"MouseUnits", {{"= u_mouse", "= u_mouse / size"}}, {"mouse-units"}},
      {"OddSpeed", {{"= u_time", "= u_time * 1.37"}}, {"time-scale"}, "1.37 times"},
      {"OddOffset", {{"= u_time", "= u_time + 4.81"}}, {"time-offset"}, "4.81 s ahead"},
      {"SpeedBesideAHarmlessUniform",
       {{"u_time;", "u_time, u_lift;"}, {"= u_time", "= 2. * u_time + u_lift"}},
       {"time-scale"},
       "2 times"},
      {"OneFmodOfTwo", {{"mod(q.x, .4)", "(q.x - .4 * trunc(q.x / .4))"}}, {"fmod"}, "mod(q.x, .4)"},
      {"Matrix", {{"turn * q", "q * turn"}}, {"matrix-order"}},
      {"Atan", {{"atan(q.y, q.x)", "atan(q.x, q.y)"}}, {"atan-swapped"}},
      {"MisspeltTime",
       {{"u_time;", "u_clock;"}, {"= u_time", "= u_clock"}},
       {"uniform-unset"},
       R"(\"uniforms\": {\"u_clock\": \"iTime\"})"},
      {"UnsetConstant",
       {{"u_time;", "u_time, u_speed;"}, {"1.7 *", "u_speed *"}},
       {"uniform-unset"},
       "u_speed=1.7"},
      {"Uninitialised", {{"glow = 0.", "glow"}}, {"uninitialised-variable"}, "glow +="},
      {"ReservedName", {{"float glow", "float half = .5; float glow"}}, {"does-not-compile"}},
      {"DamagedText", {{"< 9.", "&lt; 9."}}, {"damaged-text"}},
      {"FlipAndGamma", {flip, gamma}, {"y-flip", "gamma"}},
      {"FlipAndMouse", {flip, {"= u_mouse", "= vec2(u_mouse.x, size.y - u_mouse.y)"}}, {"y-flip", "mouse-y"}},
      {"MatrixAndSpeed",
       {{"turn * q", "q * turn"}, {"= u_time", "= u_time * .3"}},
       {"matrix-order", "time-scale"}},
      {"UninitialisedAndFlip", {flip, {"glow = 0.", "glow"}}, {"uninitialised-variable", "y-flip"}},
      {"NoneOfThem", {{"3. * atan", "4. * atan"}}, {"code-differs"}}};
}

INSTANTIATE_TEST_SUITE_P(, CompareNames, testing::ValuesIn(mistakenPorts()),
                         [](const auto& tested) { return tested.param.name; });

TEST(CompareCauses, AreRightForTheSharedCases) {
  SKIP_WITHOUT_SHARED();
  const std::string faithful = readFile(sharedFile("cases/port/00-faithful.frag"));
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(sharedFile("cases/port"))) {
    if (entry.path().extension() != ".frag") continue;
    const std::string name = entry.path().stem().string().substr(3);
    const Compared compared = compareFiles(sharedFile("cases/port/original.glsl"), entry.path().string());
    EXPECT_EQ(compared.causes(), name == "faithful" ? Words() : Words{name});
    for (const Json& cause : compared.json["explanations"]) {
      EXPECT_EQ(cause["file"], entry.path().filename().string());
      EXPECT_THAT(faithful, testing::Not(HasSubstr(cause["text"].get<std::string>())));
    }
    ++count;
  }
  EXPECT_EQ(count, 12);
}

TEST(CompareCauses, NameASamplersFlipWrapAndFilter) {
  const TempFolder folder;
  const std::string image = folder.write("p.png", pngOf({2, 2}, {kRed, kGreen, kBlack, {0, 0, 255, 255}}));
  const auto reading = [](const char* place) {
    return mainImageOf(std::string("vec2 u = p / 70. - .3; o = texture(iChannel0, ") + place + ");");
  };
  const auto causesOf = [&](const char* place) {
    return compareTexts(reading("u"), reading(place), {"--channel0", image}).causes();
  };
  EXPECT_THAT(causesOf("vec2(u.x, 1. - u.y)"), ElementsAre("texture-flip"));
  EXPECT_THAT(causesOf("clamp(u, .25, .75)"), ElementsAre("texture-wrap"));
  EXPECT_THAT(causesOf("(floor(u * 2.) + .5) / 2."), ElementsAre("texture-filter"));
}

TEST(CompareCauses, FindTheFirstPassFrameAndPixelOfFeedback) {
  const std::string trail =
      "o = .9 * texelFetch(iChannel0, ivec2(p), 0) + vec4(length(p - iMouse.xy) < 6. && iMouse.z > 0.);";
  const std::string image = "o = texelFetch(iChannel0, ivec2(p), 0) + p.x / 900.;";
  const Compared compared = compareTexts(
      feedbackJson(trail, image),
      feedbackJson(withReplacements(trail, {{"iMouse.xy", "vec2(iMouse.x, iResolution.y - iMouse.y)"}}),
                   image));
  EXPECT_THAT(compared.causes(), ElementsAre("mouse-y"));
  const Json& first = compared.json["first_difference"];
  EXPECT_EQ(first["pass"], "Buffer A");
  EXPECT_EQ(first["frame"], 443);
  EXPECT_EQ(first["y"], 28);  // The press is at y = 86 of 120, and the dot's radius is 6.
  EXPECT_EQ(first["original"][0], 0);
  EXPECT_EQ(first["port"][0], 1);
}

/// Returns the lines that the causes add to the port, each after its file and its number.
Words addedLines(const Compared& compared) {
  Words lines;
  for (const Json& cause : compared.json["explanations"]) {
    for (const Json& edit : cause["diff"]) {
      lines.push_back(edit["port"]["file"].get<std::string>() + ' ' + edit["port"]["line"].dump() + ": " +
                      edit["add"][0].get<std::string>());
    }
  }
  return lines;
}

TEST(CompareDiff, FindsATypoInABuffer) {
  const std::string trail = "o = max(.96 * texelFetch(iChannel0, ivec2(p), 0), vec4(int(p.x) == iFrame));";
  const std::string image = "o = texelFetch(iChannel0, ivec2(p), 0);";
  const Compared compared = compareTexts(feedbackJson(trail, image),
                                         feedbackJson(withReplacements(trail, {{".96", ".95"}}), image));
  EXPECT_THAT(compared.causes(), ElementsAre("code-differs"));
  EXPECT_THAT(addedLines(compared), ElementsAre(testing::ContainsRegex("^Buffer A .*max..96 ")));
}

TEST(CompareDiff, LeavesOutTheDifferencesThatDoNoHarm) {
  const Compared compared =
      compareTexts(spiralOriginal(), spiralPort({{"p - .5 * size", "p - size / 2."},
                                                 {"cell.x,", "cell.y,"},
                                                 {"+ .4 *", "+ .3 *"},
                                                 {"distance(p, pointer)", "length(p - pointer)"}}));
  ASSERT_THAT(compared.causes(), ElementsAre("code-differs"));
  const Json& diff = compared.json["explanations"][0]["diff"];
  ASSERT_EQ(diff.size(), 1);
  EXPECT_EQ(diff[0]["port"]["line"], 10);
  EXPECT_THAT(diff[0]["add"].get<Words>(), ElementsAre(HasSubstr("+ .4 *"), HasSubstr("vec3(cell.x,")));
}

TEST(CompareDiff, FindsATypoInAGeneratedPort) {
  const TempFolder folder;
  const std::string original = folder.write("a.glsl", spiralOriginal({{"glow = 0.", "glow"}}));
  ASSERT_EQ(runMainimage({"port", original, "--to=glsl", "--no-check", "-o", folder / "port"}).status, 0);
  folder.write("port/image.frag",
               withReplacements(readFile(folder / "port/image.frag"), {{"q.x, .4", "q.y, .4"}}));
  EXPECT_THAT(addedLines(compareFiles(original, folder / "port")),
              ElementsAre(testing::ContainsRegex("^image.frag .*mod.q.x, .4")));
}

TEST(CompareCauses, GiveAManifestThatFeedsAUniform) {
  const TempFolder folder;
  const std::string original = folder.write("a.glsl", spiralOriginal());
  const std::string port =
      folder.write("port/a.frag", spiralPort({{"u_time;", "u_clock;"}, {"= u_time", "= u_clock"}}));
  const std::string fix = compareFiles(original, port).json["explanations"][0]["fix"];
  EXPECT_EQ(compareFiles(original, folder.write("port/manifest.json", fix.substr(fix.find('{')))).status, 0);
}

TEST(CompareCauses, GiveTheEntryOfAChannelThatReadsTheWrongBuffer) {
  const TempFolder folder;
  const auto shaderReading = [&](const std::string& buffer) {
    const auto writePass = [&](const std::string& name, const std::string& color) {
      folder.write(buffer + '/' + name,
                   "uniform sampler2D u_in; void main() { gl_FragColor = " + color + "; }");
    };
    writePass("a.frag", "vec4(gl_FragCoord.x / 200., 0, 0, 1)");
    writePass("b.frag", "texture2D(u_in, gl_FragCoord.xy / 200.).grba");
    writePass("c.frag", "texture2D(u_in, gl_FragCoord.xy / 200.)");
    return folder.write(buffer + "/manifest.json", R"({"format": "mainimage-passes", "version": 1, "passes": [
      {"name": "Buffer A", "file": "a.frag"},
      {"name": "Buffer B", "file": "b.frag", "channels": {"u_in": {"pass": "Buffer A"}}},
      {"file": "c.frag", "channels": {"u_in": {"pass": "Buffer )" +
                                                       buffer + R"("}}}]})");
  };
  const Compared compared = compareFiles(shaderReading("B"), shaderReading("A"));
  ASSERT_THAT(compared.causes(), ElementsAre("wrong-buffer"));
  EXPECT_THAT(compared.json["explanations"][0]["fix"].get<std::string>(),
              testing::ContainsRegex(R"("u_in": .*"pass":"Buffer B")"));
}

TEST(CompareCauses, HaveThePortsLineWhereTheTextsAreNotAlike) {
  const Compared compared =
      compareTexts(mainImageOf("o = vec4(p.y * p.y / 14400., 0, 0, 1);"),
                   "#version 330\nuniform vec2 u_resolution; out vec4 pixel;\n"
                   "float row() { return u_resolution.y - gl_FragCoord.y; }\n"
                   "vec3 tint(float level) { vec3 rgb; for (int i = 0; i < 3; i++) rgb[i] = i > 0 ? 0. : "
                   "level; return rgb; }\n"
                   "void main() { pixel.a = 1.; pixel.rgb = tint(pow(row() / 120., 2.)); }\n");
  ASSERT_THAT(compared.causes(), ElementsAre("y-flip"));
  const Json& cause = compared.json["explanations"][0];
  EXPECT_EQ(cause["side"], "port");
  EXPECT_EQ(cause["line"], 3);
  EXPECT_THAT(cause["fix"].get<std::string>(), HasSubstr("remove any flip"));
}

TEST(CompareCauses, AreFoundBehindAVertexShaderWithMatrices) {
  const TempFolder folder;
  folder.write("port.vert",
               "#version 330\nin vec4 position; uniform mat4 mvp; out vec2 uv;\n"
               "void main() { uv = position.xy * .5 + .5; gl_Position = mvp * position; }");
  const std::string port = folder.write("port.frag", spiralPort({{"out vec4", "in vec2 uv; out vec4"},
                                                                 {"gl_FragCoord.xy", "uv * u_resolution"}}));
  const std::string flipped =
      folder.write("a.glsl", spiralOriginal({{"vec2 q", "p.y = size.y - p.y; vec2 q"}}));
  EXPECT_THAT(compareFiles(port, flipped).causes(), ElementsAre("y-flip"));
}

TEST(CompareCauses, SeeAnIndexThatOnlyWebGlClamps) {
  const Replacements table = {
      {"vec3 color =", "float shades[2] = float[2](.2, 1.); glow *= shades[int(p.x / 60.)];\nvec3 color ="}};
  EXPECT_THAT(compareTexts(spiralOriginal(table), spiralPort(table)).causes(), ElementsAre("index-range"));
}

TEST(CompareCauses, AreFoundDespiteAHashThatRoundsDifferently) {
  const auto grain = [](const std::string& seed) {
    return Replacements{{"vec3(1);", "vec3(1);\ncolor *= fract(sin(" + seed + ") * 43758.5453);"}};
  };
  const std::string original = spiralOriginal(grain("dot(q, vec2(129.9, 782.3))"));
  Replacements replacements = grain("dot(q, vec2(129.9, 782.3)) + 1e-4");
  const Compared alone = compareTexts(original, spiralPort(replacements));
  EXPECT_EQ(alone.status, 3);
  EXPECT_THAT(alone.causes(), ElementsAre("sin-hash"));

  replacements.emplace_back("turn * q", "q * turn");
  EXPECT_THAT(compareTexts(original, spiralPort(replacements)).causes(), ElementsAre("matrix-order"));
}

}  // namespace
}  // namespace mainimage::test
