// Input past each limit, and what hostile input has shown. tools/benchmark/limits.py has the larger cases.
#include "compat/base/limits.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

/// `form` so many times. In it {0} counts from 0, and {1} from 1.
std::string numbered(int count, std::string_view form) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(form), i, i + 1);
  return text;
}

/// "ID: MESSAGE" for the first error on the way to the driver, or "accepted".
std::string verdictOn(const std::string& text) {
  try {
    const Shader shader = importBytes(text, {"input"}).pick();
    (void)translate(shader, shader.passes.front());
    return "accepted";
  } catch (const Error& error) {
    return error.diagnostics()[0].id + ": " + error.diagnostics()[0].message;
  }
}

std::string doublingCalls(int times) {
  return "float f0(float x) { return sin(x); }\n" +
         numbered(times, "float f{1}(float x) {{ return f{0}(f{0}(x)); }}\n");
}

std::string doublingStructs(const std::string& member, int times) {
  return "struct S0 { " + member + " a; };\n" + numbered(times, "struct S{1} {{ S{0} a, b; }};\n");
}

std::string unityShaderOf(const std::string& globals, const std::string& body) {
  return "Shader \"S\" { SubShader { Pass {\nCGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n"
         "#include \"UnityCG.cginc\"\n" +
         globals + "\nfloat4 frag(v2f_img i) : SV_Target {\nfloat x = i.uv.x;\n" + body +
         "\nreturn x; }\nENDCG\n} } }";
}

TEST(Limits, CallsAreCountedAsADriverInlinesThem) {
  EXPECT_EQ(verdictOn(doublingCalls(40) + mainImageOf("o.x = f16(p.x);")), "accepted");
  for (const std::string& code :
       {doublingCalls(40) + mainImageOf("o.x = f40(p.x);"),
        doublingCalls(2000) + "float g = f2000(iTime);" + mainImageOf(""),
        doublingCalls(40) + "void main() { gl_FragColor = vec4(f40(1.)); }",
        "void f0() {}" + numbered(5000, "void f{1}() {{ f{0}(); }}") + mainImageOf("f5000();"),
        "float a[30000], b[30000];" + mainImageOf(numbered(500, "a = b;"))}) {
    EXPECT_THAT(verdictOn(code), HasSubstr("3000000 operations"));
  }
}

TEST(Limits, RecursionIsLeftToTheDriver) {
  EXPECT_EQ(verdictOn("void g(); void f() { g(); g(); } void g() { f(); f(); }" + mainImageOf("f();")),
            "accepted");
}

TEST(Limits, ArraysAreCountedAtEachCall) {
  const std::string function = "float f(int i) { vec4 a[4096]; return a[i].x; }";
  EXPECT_EQ(verdictOn(function + mainImageOf("o.x = f(1) + f(2);")), "accepted");
  EXPECT_THAT(verdictOn(function + mainImageOf(numbered(9, "f({});"))), HasSubstr("131072 numbers"));
  EXPECT_THAT(verdictOn("float a[200000];" + mainImageOf("")), HasSubstr("131072 numbers"));
  EXPECT_THAT(verdictOn(numbered(5, "uniform float a{}[1000000];")), HasSubstr("together"));
}

TEST(Limits, WhatHoldsNoNumbersStillTakesRoom) {
  for (const std::string& code : {doublingStructs("float", 40), doublingStructs("sampler2D", 40),
                                  std::string("uniform sampler2D a[2000000000];")})
    EXPECT_THAT(verdictOn(code), HasSubstr("numbers in one variable"));
}

TEST(Limits, CopiesOfConstantArraysTakeRoom) {
  const std::string table = "const int a[] = int[](" + numbered(255, "1,") + "1);";
  EXPECT_EQ(verdictOn(table + mainImageOf(numbered(17'000, "a;"))), "accepted");
  EXPECT_THAT(verdictOn(table + mainImageOf(numbered(17'000, "(a);"))),
              HasSubstr("constant arrays and structs"));
}

// tools/benchmark/limits.py measures how the time for such code grows with its length.
TEST(Limits, LargeReturnTypesAreAcceptedAndDamagedBlocksRefused) {
  EXPECT_EQ(verdictOn("struct S { float a[1000000]; sampler2D s; };" + numbered(20, "S f{}() {{}}") +
                      mainImageOf("")),
            "accepted");
  for (const char* damagedBlock : {"uniform B {{ ) ", "uniform B {{ layout( }}; "}) {
    const std::string code = numbered(100, damagedBlock);
    const std::vector<std::string_view> pieces = {"", code};
    EXPECT_THROW((void)parseHostedStage(pieces, StageKind::Fragment, {}), glsl::CodeError);
  }
}

TEST(Limits, ListsAndNamesAreRefusedByTheirOwnName) {
  EXPECT_THAT(verdictOn("struct S {" + numbered(1001, "int a{};") + "};"), HasSubstr("1000 members"));
  EXPECT_THAT(verdictOn("void f(" + numbered(1001, "int a{},")), HasSubstr("1000 parameters"));
  EXPECT_THAT(verdictOn(numbered(1001, "void f(int a[{1}]);")), HasSubstr("1000 overloads"));
  EXPECT_THAT(verdictOn("void f();" + mainImageOf("f(" + numbered(1000, "1,") + "1);")),
              HasSubstr("1000 arguments"));
  EXPECT_THAT(verdictOn(mainImageOf("vec2(" + numbered(1000, "1,") + "1);")), HasSubstr("1000 arguments"));
  EXPECT_EQ(verdictOn("const int a[] = int[](" + numbered(1000, "1,") + "1);" + mainImageOf("")), "accepted");
  EXPECT_THAT(verdictOn("#define M(" + numbered(1000, "a{},") + "b)\n" + mainImageOf("")),
              HasSubstr("1000 parameters"));
  EXPECT_THAT(verdictOn("int " + std::string(1025, 'a') + ";"), HasSubstr("1024 characters"));
}

TEST(Limits, JsonIsBoundedInDepth) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(parseJson(nested(limits::kMaxJsonDepth)).dump(), nested(limits::kMaxJsonDepth));
  EXPECT_THAT(verdictOn(nested(limits::kMaxJsonDepth + 1)), HasSubstr("too-deep"));
}

TEST(Limits, TextsOfJsonCanShareTheLimitOfValues) {
  std::size_t valueCount = limits::kMaxJsonValues - 3;
  EXPECT_EQ(parseJson("[1, 2]", valueCount).size(), 2U);
  EXPECT_THROW((void)parseJson("1", valueCount), InputError);
}

TEST(Limits, ALongListOfObjectsIsReadAsTheLibraryWould) {
  const std::string text =
      "[" + numbered(100'000, "{{}},") + R"({"a": [1, -2, 0.5, null], "b": {"c": "d"}, "a": [true]}])";
  EXPECT_TRUE(parseJson(text) == Json::parse(text));
}

TEST(Limits, TheCompilerOfHlslCannotTakeUsDownWithIt) {
  EXPECT_THAT(verdictOn(unityShaderOf("", "x = (" + numbered(100'000, "x,") + "x);")),
              HasSubstr("too-large: The HLSL compiler"));
  EXPECT_EQ(verdictOn(unityShaderOf("", "x = (x, x);")), "accepted");
}

TEST(Finds, ACastInHlslIsNoProductThatLostItsAsterisk) {
  EXPECT_THAT(verdictOn(unityShaderOf("", "x = (float)0;\nx = missing;")), HasSubstr("missing"));
}

}  // namespace
}  // namespace mainimage::test
