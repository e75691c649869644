#include "compat/glsl/emit/translate.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/stage_source.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/glsl/rewrite/names.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

constexpr const char* kEveryRewrite = R"(precision mediump float;
struct Hit { float t; vec2 uv[2]; };
const int N = 2 * 2; float early = iTime, later[N];
Hit find(out lowp int steps, vec3) { for (float i; i < 3.; i++) if (later[steps++] > sqrt(-1.)) return Hit(i, vec2[](vec2(0), vec2(1))); };
void mainImage(out vec4 o, vec2 p) {
  int n; switch (n) { case 0: discard; default: break; }
  do o[n] += dFdx(find(n, p.xyy).uv[n].x) + texture2D(iChannel0, p, 1.).r; while (n-- > 0);
})";

TranslatedPass translated(const std::string& code) {
  const Shader shader = snippetOf(code);
  return translate(shader, shader.passes[0]);
}

Diagnostic translationErrorOf(const std::string& code) {
  try {
    return {.message = "accepted as " + translated(code).body};
  } catch (const ShaderError& error) {
    return error.diagnostics().at(0);
  }
}

TEST(Translate, GivesCodeThatTheReferenceCompilerAccepts) {
  const Shader shader = snippetOf(kEveryRewrite);
  for (const Diagnostic& warning : findUnportableCode(shader, shader.passes[0], translated(kEveryRewrite)))
    ADD_FAILURE() << describe(warning);
  const Shader lax = snippetOf("\n" + mainImageOf("float x = 1;"));
  EXPECT_EQ(findUnportableCode(lax, lax.passes[0], translate(lax, lax.passes[0])).at(0).location.line, 2);
}

TEST(Translate, KeepsExpressionsAsWritten) {
  EXPECT_THAT(glsl::withSourceNames(translated(mainImageOf("o.x*=o.y+=2.*p.x*3./(1.5e0);")).body),
              HasSubstr("o . x *= o . y += 2. * p . x * 3. / ( 1.5e0 ) ;"));
}

TEST(Translate, NamesTheCauseAndTheLine) {
  const auto idAndLine = [](const std::string& code) {
    const Diagnostic error = translationErrorOf(code);
    return fmt::format("{} {}", error.id, error.location.line);
  };
  EXPECT_EQ(idAndLine("float a = 1.\n\nfloat b;"), "syntax 1");
  EXPECT_EQ(idAndLine("void f() {\n  if (true) {\n}"), "syntax 1");
  EXPECT_EQ(idAndLine("\nfloat a = b;"), "undeclared-name 2");
  EXPECT_EQ(idAndLine("#define M nope(1.)\n\nfloat a = M;"), "undeclared-name 3");
  EXPECT_EQ(idAndLine("void f() { flaot x; }"), "unknown-type 1");
  EXPECT_EQ(idAndLine("float a;\nint a;"), "redefinition 2");
  EXPECT_EQ(idAndLine("void f(vec2 v) {}\nvoid g() { f(1.); }"), "wrong-arguments 2");
  EXPECT_EQ(idAndLine("float a = 1.2.3;"), "bad-number 1");
  EXPECT_EQ(idAndLine("float a = 1. @ 2.;"), "stray-character 1");
  EXPECT_EQ(idAndLine("float f();\n" + mainImageOf("o.x = f();")), "undefined-function 2");
  EXPECT_EQ(idAndLine("float a;"), "no-entry-point 0");
  EXPECT_EQ(idAndLine("void mainImage(out vec3 o, vec2 p) {}"), "no-entry-point 0");
}

TEST(Translate, RefusesWhatWouldOverflowAStackOrFillMemory) {
  const auto repeated = [](const std::string& text) {
    std::string result;
    for (int i = 0; i < 100'000; ++i) result += text;
    return result;
  };
  for (const char* part : {"(", "{", "- ", "if (true) ", "o.x + ", "o = ", "struct { "}) {
    EXPECT_EQ(translationErrorOf(mainImageOf(repeated(part))).id, "too-deep") << part;
  }
  EXPECT_EQ(translationErrorOf("struct A { mat4 m[1000]; }; A a[1000];").id, "too-large");
}

TEST(Translate, AnyDamageGivesCodeOrAShaderError) {
  const glsl::Tokens tokens = glsl::lex(kEveryRewrite);
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    glsl::Tokens damaged = tokens;
    for (auto left = 1 + random() % 2; left > 0; --left) {
      damaged[random() % damaged.size()].text =
          random() % 3 == 0 ? "" : tokens[random() % tokens.size()].text;
    }
    std::string code;
    for (const glsl::Token& token : damaged) code += token.text + ' ';
    accepted += translationErrorOf(code).id.empty() ? 1 : 0;
  }
  EXPECT_GT(accepted, 20);
  EXPECT_LT(accepted, 1000);
}

TEST(Translate, OnlyCodeThatRunsDecidesTheStage) {
  const auto mayCompute = [](const std::string& code, bool readsMipmaps, bool hasDerivatives) {
    return canRunAsCompute(translated(code).needs, readsMipmaps, {GlApi::Core, 450, true, hasDerivatives});
  };
  const std::string helpers = "float edge(float x) { return fwidth(x); } void cut() { discard; }";
  const std::string lookUp = mainImageOf("o = texture(iChannel0, p);");
  EXPECT_TRUE(mayCompute(helpers + mainImageOf("discard;"), true, false));
  EXPECT_FALSE(mayCompute(helpers + mainImageOf("cut();"), false, true));
  EXPECT_FALSE(mayCompute(helpers + mainImageOf("o.x = edge(p.x);"), false, false));
  EXPECT_TRUE(mayCompute(helpers + mainImageOf("o.x = edge(p.x);"), false, true));
  EXPECT_TRUE(mayCompute(lookUp, false, false));
  EXPECT_FALSE(mayCompute(lookUp, true, false));
}

TEST(Translate, TheCacheGivesBackTheSameAndFollowsEveryChange) {
  const TempFolder folder;
  const DiskCache cache(folder.path());
  Shader shader = snippetOf(std::string("uniform vec2 knob;") + kEveryRewrite);
  for (int round = 0; round < 4; ++round) {
    if (round == 2) shader.common = {{"Common", "#define sqrt abs"}};
    if (round == 3) shader.passes[0].channels[1].kind = ChannelKind::Volume;
    const TranslatedPass kept = translate(shader, shader.passes[0], cache);
    const TranslatedPass fresh = translate(shader, shader.passes[0]);
    EXPECT_EQ(kept.body, fresh.body);
    EXPECT_EQ(kept.lines, fresh.lines);
    EXPECT_TRUE(kept.needs.discards);
    EXPECT_EQ(kept.uniforms.at(0).type, "vec2");
  }
}

TEST(Translate, FoldsUndefinedConstantsInMatrixArithmetic) {
  const auto bodyOf = [](const std::string& value) {
    const Shader shader = snippetOf(mainImageOf("o = vec4(" + value + ");"));
    return translate(shader, shader.passes[0]).body;
  };
  for (const char* undefined :
       {"inverse(mat2(0))", "inverse(mat3(mat2(1, 2, 2, 4)) * mat3(2))",
        "sqrt(determinant(mat2(1, 2, 3, 4)))", "sqrt(mat2(0, -1, -1, 0) * vec2(1, 2)), 0, 0"})
    EXPECT_THAT(bodyOf(undefined), testing::Not(containsPattern("inverse|sqrt"))) << undefined;
  EXPECT_THAT(bodyOf("inverse(mat2(1, 2, 3, 4))"), testing::HasSubstr("inverse"));
  EXPECT_THAT(bodyOf("sqrt(vec2(1, 2) * mat2(2, -1, -1, 1)), 0, 0"), testing::HasSubstr("sqrt"));
}

TEST(CompilerLog, KnowsEachVendorsForm) {
  for (const char* log : {"0:2(1): warning: meh\n0:15(7): error: bad\n", "0(15) : error C1008: bad",
                          "ERROR: 0:15: bad\nERROR: 1 compilation errors."}) {
    const std::vector<CompilerMessage> messages = readCompilerLog(log, 5);
    ASSERT_EQ(messages.size(), 1U) << log;
    EXPECT_EQ(messages[0].bodyLine, 10);
    EXPECT_EQ(messages[0].text, "bad");
  }
  EXPECT_EQ(readCompilerLog("out of registers", 5).at(0).text, "out of registers");
}

TEST(CompilerLog, NeverGivesAnEmptyMessage) {
  for (const char* log : {"", " \n", "0:15(7): error: \n"})
    EXPECT_NE(readCompilerLog(log, 5).at(0).text.find("without giving a reason"), std::string::npos) << log;
}

}  // namespace
}  // namespace mainimage::test
