#include "compat/formats/port/plain_pass.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/base/text.h"
#include "compat/formats/port/reprint.h"
#include "compat/glsl/parse/lexer.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// glslang has accepted the text that this returns.
std::string plainTextOf(const std::string& code, GlslVersion version = GlslVersion::Es300) {
  const Shader shader = snippetOf(code);
  return porting::plainPassOf(shader, shader.passes.front(), "", {version}).text;
}

TEST(PlainPass, LeavesCodeThatNeedsNothingAsItIs) {
  const std::string code =
      "// Mine.\n#define  TWICE(x) (2.*(x))  /* so */\n#if 0\nnot code at all\n#endif\n"
      "void mainImage( out vec4 o, vec2 p )\n{\n\tfloat a[3], sum = 0., t;\n\tt = iTime;\n"
      "\tfor (int i = 0; i < 3; i++) o = vec4(p[i % 2]);\n\to = vec4(TWICE(t));\n}\n";
  EXPECT_THAT(plainTextOf(code),
              AllOf(HasSubstr(code), HasSubstr("uniform float iTime;"), Not(HasSubstr("iMouse"))));
}

TEST(PlainPass, SpellsOutWhatWebGlGuarantees) {
  const std::string text = plainTextOf(
      "float f(float x) {\n  if (x > 0.) return x;\n}\n"
      "void mainImage(out vec4 o, vec2 p) {\n  mediump float a; // Why.\n"
      "  o += a + p[iFrame] + f(p.x) + sqrt(-1.);\n}");
  EXPECT_THAT(text, HasSubstr("return x;\n    return 0.0;\n}\n"));
  EXPECT_THAT(text, HasSubstr("{\n  o = vec4(0);\n  float a = 0.0; // Why.\n"
                              "  o += a + p[clamp(iFrame, 0, 1)] + f(p.x) + float(0.0);\n}"));
}

TEST(PlainPass, EditsAMacrosDefinitionWhereAllUsesAgree) {
  EXPECT_THAT(
      plainTextOf("#define L(n) for (int i; i < n; i++)\n" + mainImageOf("o = vec4(0); L(2) o++; L(3) o++;")),
      AllOf(HasSubstr("#define L(n) for (int i = 0; i < n; i++)"), HasSubstr("L(2) o++; L(3)")));
}

TEST(PlainPass, WritesOutOnlyTheUsesThatDisagree) {
  const std::string text = plainTextOf("#define AT(v) v[iFrame]\n#define ONE 1.\n" +
                                       mainImageOf("o = vec4(ONE); o += AT(p) + AT(o);"));
  EXPECT_THAT(text,
              AllOf(HasSubstr("vec4(ONE)"), HasSubstr("p[clamp(iFrame, 0, 1)] + o[clamp(iFrame, 0, 3)]")));
}

TEST(PlainPass, RemovesMacrosThatWouldCaptureAnEditAndKeepsComments) {
  const std::string text = plainTextOf("#define clamp(x) x /* Kept. */\n#define JOIN(a, b) a##b\n" +
                                       mainImageOf("o = vec4(clamp(p[JOIN(iFr, ame)])); // Too.\n"));
  EXPECT_THAT(text, AllOf(Not(HasSubstr("#define")), HasSubstr("/* Kept. */"),
                          HasSubstr("p[clamp(iFrame, 0, 1)]); // Too.")));
}

TEST(PlainPass, KeepsLineNumbersAndShadertoysMacros) {
  const std::string text = plainTextOf("#if HW_PERFORMANCE\n#define color 1\n#endif\n" +
                                       mainImageOf("o = vec4(color, __LINE__, 0, 0);"));
  EXPECT_THAT(text, AllOf(HasSubstr("#define HW_PERFORMANCE 1"), HasSubstr("vec4(color, 57,"),
                          HasSubstr("#undef color")));
}

TEST(PlainPass, RenamesOnlyWhatWouldClash) {
  const std::string code =
      "float buffer, outColor = 1.; float fma(float a) { float a = 2.; return a; } vec2 step(vec2 v) { "
      "return v; }\n" +
      mainImageOf(
          "vec4 texture = vec4(1), length = o; o = texture2D(iChannel0, step(p)) + texture + fma(buffer + "
          "outColor);");
  for (const GlslVersion version : {GlslVersion::Es300, GlslVersion::Core330}) {
    EXPECT_THAT(plainTextOf(code, version),
                AllOf(HasSubstr("texture(iChannel0, step_(p)) + texture_ + fma_(buffer_ + outColor)"),
                      HasSubstr("length = o"), HasSubstr("out vec4 outColor_;")));
  }
}

TEST(PlainPass, DropsConstWhereGlslangCannotFold) {
  const std::string text = plainTextOf(
      "const mat2 m = inverse(mat2(2));\nconst float a = 1., b = m[0].x + a;\nconst int n = 2;\n" +
      mainImageOf("float v[n]; v[0] = b; o = vec4(v[0]);"));
  EXPECT_THAT(text, AllOf(HasSubstr("{ m = inverse(mat2(2)); }"), HasSubstr("\nfloat a = 1."),
                          HasSubstr("const int n")));
}

TEST(PlainPass, DesktopGlslHasNoContinuedLines) {
  EXPECT_THAT(
      plainTextOf("#define A 1. + \\\n 2.\n" + mainImageOf("o = vec4(A + unpackHalf2x16(uint(p)).x);"),
                  GlslVersion::Core330),
      AllOf(testing::StartsWith("#version 330 core\n"), HasSubstr("#define A 1. +  2.")));
}

TEST(PlainPass, RefusesWhatWouldNotCompile) {
  EXPECT_THROW((void)plainTextOf(mainImageOf("float a = 1; o = vec4(a);")), ShaderError);
  EXPECT_THAT(plainTextOf(mainImageOf("float a = 1; o = vec4(a);"), GlslVersion::Core330),
              HasSubstr("a = 1;"));
}

TEST(Reprinter, AnyEditOfAnyTextReadsBackOnceMacrosAreRemoved) {
  const std::vector<std::string> parts = {"a",
                                          "b",
                                          "1.",
                                          "+",
                                          "-",
                                          "/",
                                          "*",
                                          "<",
                                          "=",
                                          ";",
                                          "(b)",
                                          "F(a)",
                                          "F(F(b) G)",
                                          "G",
                                          "H",
                                          "E",
                                          "F",
                                          "P(a, b)",
                                          "__LINE__",
                                          "\n",
                                          " ",
                                          "\\\n",
                                          "/* c\n */",
                                          "// d\n",
                                          "\r\n",
                                          "\n#undef G\n#define G b G\n",
                                          "\n#if 0\nx\n#endif\n"};
  const std::vector<std::string> texts = {"", "a", "x y", "+", "F", "(1, 2)"};
  std::mt19937 random(7);
  const auto oneOf = [&](const std::vector<std::string>& list) { return list[random() % list.size()]; };
  int keptMacros = 0;
  for (int round = 0; round < 300; ++round) {
    std::string code = "#define F(x) x+x\n#define G -G\n#define H F\n#define E\n#define P(x, y) x##y\n";
    for (int i = 0; i < 20; ++i) code += oneOf(parts) + ' ';
    glsl::PreprocessorTrace trace;
    glsl::Tokens tokens = glsl::preprocess(std::array{std::string_view(code)}, {}, &trace);
    tokens.pop_back();
    std::vector<glsl::TokenEdit> edits;
    for (const glsl::Token& token : tokens) {
      edits.push_back(random() % 8 == 0 ? glsl::TokenEdit{oneOf(texts), oneOf(texts), oneOf(texts)}
                                        : glsl::TokenEdit{.text = token.text});
    }
    const porting::Reprinter reprinter(trace, edits);
    const std::vector<std::string> sure = reprinter.print(porting::MacroHandling::Removed);
    ASSERT_TRUE(reprinter.roundTrips(sure, {})) << code << "\n-----\n" << sure.front();
    EXPECT_EQ(sure.front().find("/* c") == std::string::npos, code.find("/* c") == std::string::npos);
    keptMacros += reprinter.roundTrips(reprinter.print(porting::MacroHandling::Edited), {}) ? 1 : 0;
  }
  EXPECT_GT(keptMacros, 30);
}

}  // namespace
}  // namespace mainimage::test
