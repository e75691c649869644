#include "compat/glsl/analysis/ranges.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "compat/glsl/emit/parse_pass.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

ParsedStage stageWith(const std::string& body, const std::string& before) {
  const Shader shader = snippetOf(before + "\n" + mainImageOf(body));
  return std::move(parseStages(shader, shader.passes[0]).front());
}

bool lastIndexStaysInBounds(const std::string& body, const std::string& before = "") {
  const glsl::Program program = stageWith(body, "float a[4];" + before).program;
  const auto last = std::find_if(program.expressions.rbegin(), program.expressions.rend(),
                                 [](const auto& node) { return node.kind == glsl::ExpressionKind::Index; });
  return glsl::Ranges(program).staysInBounds(*last);
}

double turnsOf(const std::string& body, const std::string& before = "") {
  const ParsedStage stage = stageWith(body, before);
  return maxTotalIterations(stage.program, glsl::Ranges(stage.program), stage.entry);
}

TEST(Ranges, ProveAnIndexInBoundsOnlyWhereItIs) {
  for (const char* body : {"for (int i = 0; i < 4; i++) a[i];", "for (int i = 3; i > 0; i -= 2) a[i - 1];",
                           "int i; for (i = 0; p.x > 0. && i <= 1; ++i) a[2 * i + 1];", "a[int(p.x) & 3];",
                           "a[iFrame % 4];", "int k = clamp(int(p.x), 0, 3); a[k];"})
    EXPECT_TRUE(lastIndexStaysInBounds(body)) << body;
  for (const char* body : {"for (int i = 0; i <= 4; i++) a[i];", "for (int i = 0; i < 4; i++) { i++; a[i]; }",
                           "int i; for (i = 0; i < 4; i++); a[i];", "for (int i = 0; i < 4; i--) a[i];",
                           "a[int(p.x) % 4];", "a[int(fract(p.x) * 4.)];", "int k = 0; k += iFrame; a[k];"})
    EXPECT_FALSE(lastIndexStaysInBounds(body)) << body;
  EXPECT_TRUE(lastIndexStaysInBounds("f(0); f(3);", "void f(int i) { a[i]; }"));
  EXPECT_FALSE(lastIndexStaysInBounds("f(0); f(4);", "void f(int i) { a[i]; }"));
}

TEST(Ranges, BoundTheIterationsOfAllLoopsTogether) {
  EXPECT_EQ(turnsOf("o = vec4(0);"), 0);
  EXPECT_EQ(turnsOf("for (int i = 0; i < 9; i++) f(9);", "void f(int n) { for (int i = 0; i < n; i++); }"),
            110);
  EXPECT_EQ(turnsOf("for (float x = 0.; x < 1.; x += iTime);"), glsl::kUnbounded);
  EXPECT_EQ(turnsOf("for (float x = 1e9; x < 1e9 + 64.; x++);"), glsl::kUnbounded);
  EXPECT_EQ(turnsOf("while (p.x > 0.) p.x--;"), glsl::kUnbounded);
}

}  // namespace
}  // namespace mainimage::test
