#include <gmock/gmock.h>

#include <random>

#include "compat/glsl/emit/translate.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;

class AllErrors : public DrawingTest {
 protected:
  [[nodiscard]] std::vector<int> errorLinesOf(const std::string& code) const {
    std::vector<int> lines;
    try {
      (void)compile(snippetOf(code));
    } catch (const ShaderError& error) {
      for (const Diagnostic& each : error.diagnostics()) lines.push_back(each.location.line);
    }
    return lines;
  }
};

TEST_P(AllErrors, OfNamesSyntaxAndTypesAreListedTogether) {
  EXPECT_THAT(errorLinesOf(R"(void mainImage(out vec4 o, vec2 p) {
    float a = nonsense, b = 2.;
    vec3 c = vec2(a, b);
    c += a
    c = vec3(nothing)
    c.x = p;
    for (int i = 0; i < count; i++) c.x += missing(i);
    if (c.x > ) {
      o = nonsense;
    }
    o = vec4(c, (a);
  })"),
              ElementsAre(2, 3, 4, 5, 6, 7, 8, 9, 11));
}

TEST_P(AllErrors, LeaveOutThoseThatOnlyFollowFromAnother) {
  EXPECT_THAT(errorLinesOf(R"(flaot twice(float x) { return 2. * x; }
  const int n = size;
  void mainImage(out vec4 o, vec2 p) {
    vce2 q = p, r;
    float a[n];
    o = vec4(q, r) * twice(a[0]);
  })"),
              ElementsAre(1, 2, 4));
  EXPECT_THAT(
      errorLinesOf("float f() {\n return 1.;\nvoid mainImage(out vec4 o, vec2 p) {\n o = vec4(f());\n}"),
      ElementsAre(3));
}

FOR_EVERY_DRIVER(AllErrors);

TEST(ErrorRecovery, StartsWithTheFirstErrorWhateverIsDamaged) {
  const glsl::Tokens tokens = glsl::lex(readFile(projectFile("samples/gyroid.glsl")));
  std::mt19937 random(19);
  for (int trial = 0; trial < 40; ++trial) {
    std::string code;
    for (const glsl::Token& token : tokens) {
      const glsl::Token& written = random() % 300 == 0 ? tokens[random() % tokens.size()] : token;
      code += (token.startsLine ? '\n' : ' ') + written.text;
    }
    const Shader shader = snippetOf(code);
    const Diagnostics errors = translateWithRecovery(shader, shader.passes[0]).errors;
    try {
      (void)translate(shader, shader.passes[0]);
      EXPECT_THAT(errors, testing::IsEmpty());
    } catch (const ShaderError& first) {
      ASSERT_FALSE(errors.empty()) << code;
      EXPECT_EQ(errors.front().message, first.diagnostics().front().message) << code;
    }
  }
}

}  // namespace
}  // namespace mainimage::test
