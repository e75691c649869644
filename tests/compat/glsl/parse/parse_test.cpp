#include "compat/glsl/parse/program.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/preprocessor.h"

namespace mainimage::glsl {
namespace {

using testing::ElementsAre;

Program parsed(std::string_view code) {
  return parse(preprocess({&code, 1}));
}

std::string typeOf(const std::string& expression) {
  const Program program = parsed(
      "struct S { vec2 v[3]; }; S s; mat2x3 m; vec2 v; vec3 w; int i; uniform sampler3D volume;"
      "float f(float x) { return x; } ivec2 f(vec2 x) { return ivec2(x); } void g() { " +
      expression + "; }");
  return program.describe(program.expressions.back().type);
}

Components valueOf(const std::string& type, const std::string& expression) {
  const Program program =
      parsed(fmt::format("const int A[] = int[](4, 5, 6); const {} x = {};", type, expression));
  return program.variables.back().value ? *program.variables.back().value : Components();
}

TEST(Parser, TypesEveryKindOfExpression) {
  const std::map<std::string, std::string> expected = {{"s.v", "vec2[3]"},
                                                       {"s.v[i].yxy", "vec3"},
                                                       {"m * v", "vec3"},
                                                       {"w * m", "vec2"},
                                                       {"m * transpose(m)", "mat3"},
                                                       {"2. * m", "mat2x3"},
                                                       {"m[1]", "vec3"},
                                                       {"f(1.)", "float"},
                                                       {"f(v)", "ivec2"},
                                                       {"step(.5, w)", "vec3"},
                                                       {"lessThan(v, v)", "bvec2"},
                                                       {"textureSize(volume, 0)", "ivec3"},
                                                       {"i++, v", "vec2"},
                                                       {"i < 2 ? w : w", "vec3"},
                                                       {"float[](1., 2.)", "float[2]"},
                                                       {"s.v.length()", "int"},
                                                       {"uvec2(v) >> 1", "uvec2"},
                                                       {"v == v", "bool"},
                                                       {"outerProduct(w, v)", "mat2x3"}};
  for (const auto& [expression, type] : expected) EXPECT_EQ(typeOf(expression), type) << expression;
}

TEST(Parser, FoldsConstants) {
  EXPECT_THAT(valueOf("int", "A[1] * A.length() - (7 >> 1) + 010 + 0x10"), ElementsAre(36));
  EXPECT_THAT(valueOf("int", "int(ceil(log2(100.))) + max(2, 3)"), ElementsAre(10));
  EXPECT_THAT(valueOf("vec3", "vec4(vec2(1, 2), 3, 4).wzx * 2."), ElementsAre(8, 6, 2));
  EXPECT_THAT(valueOf("uint", "0xFFFFFFFFu * 0xFFFFFFFFu + 0xFFFFFFFFu"), ElementsAre(0));
  EXPECT_THAT(valueOf("int", "2147483647 + 1"), ElementsAre(-2147483648.0));
  EXPECT_THAT(valueOf("float", ".1 + .2"), ElementsAre(.1F + .2F));
}

struct Sum {
  std::string text;
  std::int32_t value;
  int precedence;
};

/// The text has only the parentheses that precedence needs.
Sum randomSum(std::mt19937& random, int depth) {
  if (depth == 0) {
    const auto value = static_cast<std::int32_t>(random() % 100);
    return {std::to_string(value), value, 9};
  }
  const int choice = static_cast<int>(random() % 6);
  const int precedence = std::array{1, 2, 3, 4, 4, 5}[choice];
  const Sum left = randomSum(random, depth - 1);
  const Sum right = randomSum(random, static_cast<int>(random() % depth));
  const auto a = static_cast<std::uint32_t>(left.value);
  const auto b = static_cast<std::uint32_t>(right.value);
  return {fmt::format("{} {} {}", left.precedence < precedence ? "(" + left.text + ")" : left.text,
                      "|^&+-*"[choice], right.precedence <= precedence ? "(" + right.text + ")" : right.text),
          static_cast<std::int32_t>(std::array{a | b, a ^ b, a & b, a + b, a - b, a * b}[choice]),
          precedence};
}

TEST(Parser, AgreesWithCppOnRandomIntegerArithmetic) {
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    const Sum sum = randomSum(random, 6);
    ASSERT_EQ(evaluateInteger(lex(sum.text), {}), sum.value) << sum.text;
  }
}

TEST(Parser, ANameMeansItsInnermostDeclarationFromTheEndOfItsInitializer) {
  const Program program = parsed("int x; void f() { float x = float(x); x; }");
  std::vector<std::string> types;
  for (const Expression& expression : program.expressions) {
    if (expression.kind == ExpressionKind::Variable) types.push_back(program.describe(expression.type));
  }
  EXPECT_THAT(types, ElementsAre("int", "float"));
}

}  // namespace
}  // namespace mainimage::glsl
