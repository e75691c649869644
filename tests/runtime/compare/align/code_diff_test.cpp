#include "runtime/compare/align/code_diff.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/base/text.h"
#include "compat/glsl/emit/translate.h"
#include "compat/open_source.h"
#include "tests/runtime/compare/ports.h"

namespace mainimage::test {
namespace {

using compare::align::CodeDiff;
using compare::align::DifferenceSet;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kRings = R"(#define TAU 6.2831
#define WAVE(x) sin((x) * TAU + .25)
struct Ring { float radius, width; };
const float kGain = 1.5;
float unused(float x) { return x * 3.; }
float ring(vec2 at, Ring shape) {
  float away = abs(length(at) - shape.radius);
  // The edge is soft.
  away -= shape.width;
  return smoothstep(.02, 0., away);
}
void mainImage(out vec4 color, in vec2 pixel) {
  vec2 uv = pixel / iResolution.xy - .5;
  float a = 0., b = 0.;
  for (int i = 0; i < 3; i++) {
    a += ring(uv, Ring(.1 * float(i), .01));
    b += ring(uv.yx, Ring(.2, .02));
    if (a > b && uv.x < .3) a *= WAVE(iTime);
  }
  color = vec4(kGain * a, b, WAVE(uv.y), 1);
}
)";

// This has other names, layout, macros and order, and the host's uniforms.
constexpr const char* kRingsByHand = R"(#version 330
uniform vec2 u_resolution;
uniform float u_time;
out vec4 result;
struct Circle { float r, w; };
float band(in vec2 p, Circle c)
{
    float d = abs(length(p) - c.r);
    d -= c.w;
    return smoothstep(0.02, 0.0, d);
}
const highp float GAIN = 1.50;
void main()
{
    vec2 st = gl_FragCoord.xy / u_resolution.rg - 0.5;
    float red = 0.0;
    float green = 0.0;
    for (int k = 0; k < 3; k++)
    {
        red += band(st, Circle(0.1 * float(k), 0.01));
        green += band(st.ts, Circle(0.2, 0.02));
        if (red > green && st.x < 0.3) { red *= sin((u_time) * 6.2831 + 0.25); }
    }
    result = vec4(GAIN * red, green, sin((st.y) * 6.2831 + 0.25), 1.0);
}
)";

struct Aligned {
  Aligned(const std::string& originalText, const std::string& portText)
      : original(openText(originalText, "original").pick()),
        port(openText(portText, "port").pick()),
        diff(original, port, {"Image"}) {
    for (const DifferenceSet& statement : diff.statements()) all.insert(statement.begin(), statement.end());
  }

  /// Returns each edit as "port's line/original's line: new text".
  [[nodiscard]] Words edits() const {
    Words lines;
    for (const compare::Edit& edit : diff.editsOf(all)) {
      lines.push_back(fmt::format("{}/{}: {}", edit.port.line, edit.original.line,
                                  edit.added.empty() ? "" : trim(edit.added.front())));
    }
    return lines;
  }

  Shader original;
  Shader port;
  CodeDiff diff;
  DifferenceSet all;
};

Words editsOf(const char* port, const Replacements& mistakes) {
  return Aligned(kRings, withReplacements(port, mistakes)).edits();
}

TEST(CodeDiff, IgnoresNamesLayoutMacrosAndCodeThatNeverRuns) {
  EXPECT_THAT(editsOf(kRingsByHand, {}), IsEmpty());
  EXPECT_THAT(editsOf(kRings, {{"x * 3.", "x * 4."}}), IsEmpty());
}

TEST(CodeDiff, WritesTheFixInThePortsNames) {
  EXPECT_THAT(editsOf(kRingsByHand, {{"d -= c.w", "d -= c.r"}}), ElementsAre("9/9: d -= c.w;"));
  EXPECT_THAT(editsOf(kRingsByHand, {{"red > green", "green > red"}}),
              ElementsAre(testing::StartsWith("22/18: if (red > green &&")));
  EXPECT_THAT(editsOf(kRingsByHand, {{"    d -= c.w;\n", ""}}), ElementsAre("9/9: d -= c.w;"));
  EXPECT_THAT(editsOf(kRingsByHand, {{"1.50", "1.05"}}), ElementsAre("12/4: const highp float GAIN = 1.5;"));
}

TEST(CodeDiff, EditsAMacroOnceForAllItsUses) {
  const Aligned aligned(kRings, withReplacements(kRings, {{"+ .25", "- .25"}}));
  EXPECT_TRUE(aligned.diff.isTypo(aligned.all));
  EXPECT_THAT(aligned.edits(), ElementsAre("2/2: #define WAVE(x) sin((x) * TAU + .25)"));
}

TEST(CodeDiff, PutsAMissingStatementOnItsLine) {
  EXPECT_THAT(editsOf(kRings, {{"away -= shape.width;", ""}}), ElementsAre("9/9: away -= shape.width;"));
}

TEST(CodeDiff, BringsTheDeclarationsThatAFixNeeds) {
  const Aligned aligned(kRings,
                        withReplacements(kRings, {{"const float kGain = 1.5;\n", ""}, {"kGain * ", ""}}));
  EXPECT_THAT(aligned.edits(), ElementsAre(testing::EndsWith("/4: const float kGain = 1.5;"),
                                           testing::HasSubstr("vec4(kGain * a, b,")));
}

TEST(CodeDiff, ComparesTheDirectivesThatSwitchCode) {
  const std::string original = withReplacements(
      kRings, {{"struct", "#define SOFT\n#define MODE 1\nstruct"},
               {"  away -= shape.width;", "#if MODE == 1 && defined(SOFT)\n  away -= shape.width;\n#endif"}});
  const auto editsFor = [&](const char* right, const char* wrong) {
    Aligned aligned(original, withReplacements(original, {{right, wrong}}));
    aligned.all = aligned.diff.alternatives();
    return aligned.edits();
  };
  EXPECT_THAT(editsFor("MODE 1", "MODE 2"), ElementsAre("4/4: #define MODE 1"));
  EXPECT_THAT(editsFor("#define SOFT", "//#define SOFT"), ElementsAre("3/3: #define SOFT"));
  EXPECT_THAT(editsFor("== 1", "!= 1"), ElementsAre("11/11: #if MODE == 1 && defined(SOFT)"));
}

TEST(CodeDiff, FollowsVariablesThatOnlyOneSideHas) {
  EXPECT_THAT(editsOf(kRings, {{"x < .3", "x < kEdge"}, {"struct", "const float kEdge = .4;\nstruct"}}),
              ElementsAre("3/18: const float kEdge = .3;"));
  EXPECT_THAT(editsOf(kRings, {{"const float kGain = 1.5;\n", ""}, {"kGain * ", "1.6 * "}}),
              ElementsAre(testing::StartsWith("19/4: color = vec4(1.5 * a,")));
}

TEST(CodeDiff, GuessesAtTyposInCodeThatWasMoved) {
  const auto guessesFor = [](const Replacements& replacements) {
    Aligned aligned(kRings, withReplacements(kRings, replacements));
    Words guesses;
    for (const int alternative : aligned.diff.alternatives()) {
      aligned.all = {alternative};
      guesses.push_back(aligned.edits().front());
    }
    return guesses;
  };
  EXPECT_THAT(guessesFor({{"abs(length(at) - shape.radius)", "gap(at, shape)"},
                          {"float ring(",
                           "float gap(vec2 p, Ring r) { return abs(length(p) + r.radius); }\nfloat ring("}}),
              testing::Contains(testing::HasSubstr("length(p) - r.radius")));
}

TEST(CodeDiff, LooksIntoAMainImageThatWrapsTheOriginals) {
  const std::string port = withReplacements(kRings, {{"mainImage", "scene"}}) +
                           "void mainImage(out vec4 o, vec2 p) { scene(o, floor(p)); }\n";
  EXPECT_THAT(Aligned(kRings, port).edits(), ElementsAre(testing::EndsWith("{ scene(o, p); }")));
}

TEST(CodeDiff, FindsNothingInUnrelatedCode) {
  EXPECT_THAT(Aligned(kRings, spiralPort()).all, IsEmpty());
}

TEST(CodeDiff, UndoesRandomEditsExactly) {
  const Replacements mistakes = {{"6.2831", "6.3"},
                                 {"(x) * TAU", "(x) + TAU"},
                                 {"abs(", "("},
                                 {"away -= shape.width;", ""},
                                 {".02, 0.", "0., .02"},
                                 {"xy - .5", "yx * -.5"},
                                 {"i < 3", "i <= 3"},
                                 {"a += ring(uv, Ring(.1 * float(i), .01));", ""},
                                 {"b += ring", "a += ring"},
                                 {"a > b && uv.x < .3", "!(a > b)"},
                                 {"  color =", "  uv = uv.yx;\n  color ="},
                                 {"WAVE(uv.y)", "uv.y"}};
  const auto tokensOf = [](const Shader& shader) {
    std::string text;
    const std::vector<ParsedStage> stages = parseStages(shader, imagePassOf(shader));
    for (const glsl::Token& token : stages.front().program.tokens) text += token.text + ' ';
    return text;
  };
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    Replacements chosen;
    std::ranges::sample(mistakes, std::back_inserter(chosen), 1 + round % 4, random);
    const std::string port = withReplacements(kRings, chosen);
    const Aligned aligned(kRings, port);
    EXPECT_EQ(tokensOf(aligned.diff.undo(aligned.all)), tokensOf(aligned.original)) << port;
  }
}

}  // namespace
}  // namespace mainimage::test
