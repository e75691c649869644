// What WebGL guarantees and a native driver does not. Values that must not be folded come from iFrame.
#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

class WebGlBehaviour : public DrawingTest {};
FOR_EVERY_DRIVER(WebGlBehaviour);

TEST_P(WebGlBehaviour, LocalsStartAtZeroInEveryIteration) {
  EXPECT_EQ(colorOf(greenIf("sum == 6.",
                            "float sum; for (int i; i < 3 + iFrame; i++) { vec2 v; v += 2.; sum += v.y; }")),
            kGreen);
  EXPECT_EQ(colorOf(greenIf("x == 0.", "float x; if (iFrame > 0) x = 5.;")), kGreen);
}

TEST_P(WebGlBehaviour, VariablesFromMacrosStartAtZero) {
  EXPECT_EQ(
      colorOf("#define V(n) vec3 n##0, n;\n#define F float\n" +
              greenIf("a.z + a0.x + b == 0.", "V(a) F b; if (iFrame > 0) { a = a0 = vec3(1); b = 1.; }")),
      kGreen);
}

TEST_P(WebGlBehaviour, StructsAndArraysStartAtZero) {
  const std::string types =
      "const int N = int(sqrt(9.)); struct In { mat2 m; bool b; }; struct Out { In[2] i; uvec2 u[N]; };"
      "struct { float w; } nameless; Out global[2];";
  EXPECT_EQ(
      colorOf(types +
              greenIf("!o2.i[1].b && o2.u[2].y + global[1].u[0].x == 0u && nameless.w == 0. && In == 0.",
                      "float In; Out o2; if (iFrame > 0) { o2.i[1].b = true; o2.u[2].y = 3u;"
                      "global[1] = o2; nameless.w = 1.; }")),
      kGreen);
}

TEST_P(WebGlBehaviour, LongArraysStartAtZero) {
  EXPECT_EQ(
      colorOf(
          "int g[257], first = g[iFrame] + 1; void f(out float v[257]) { if (iFrame > 0) v[iFrame] = 5.; }" +
          greenIf("first == 1 && sum == 0.",
                  "float sum; for (int i; i < 2 + iFrame; i++) { float v[257], w = v[iFrame];"
                  "v[iFrame] += p.x; f(v); sum += w + v[iFrame]; v[iFrame] = p.x; }")),
      kGreen);
}

TEST_P(WebGlBehaviour, OutParametersStartAtZero) {
  EXPECT_EQ(
      colorOf("void f(out float a[2], out int n, inout int kept) { if (iFrame > 0) { a[1] = 9.; n = 9; } }" +
              greenIf("a[1] == 0. && n == 0 && kept == 4",
                      "float a[] = float[](1., 2.); int n = 3, kept = 4; f(a, n, kept);")),
      kGreen);
  EXPECT_EQ(colorOf(mainImageOf("o.g += 1. - o.a;")), kGreen);
}

TEST_P(WebGlBehaviour, RunningOffTheEndReturnsZero) {
  EXPECT_EQ(colorOf("struct S { vec2 v; }; S f() { if (iFrame > 0) return S(vec2(1)); }" +
                    greenIf("f().v == vec2(0)")),
            kGreen);
}

TEST_P(WebGlBehaviour, IndicesAreClamped) {
  EXPECT_EQ(
      colorOf(greenIf(
          "a[iFrame - 5] == 1 && a[2] == 7 && a[uint(iFrame - 1)] == 7 && vec3(4, 5, 6)[iFrame + 9] == 6."
          " && mat2(1, 2, 3, 4)[iFrame + 2].y == 4. && a[i++, i] == 2 && i == 1",
          "int a[3] = int[](1, 2, 3), i = iFrame; a[iFrame + 40] = 7;")),
      kGreen);
}

TEST_P(WebGlBehaviour, UndefinedConstantsFoldAsInChromium) {
  EXPECT_EQ(
      colorOf(
          "const float K = -2.;" +
          greenIf("sqrt(K) == 0. && pow(vec2(K, 2), vec2(2)) == vec2(0, 4) && smoothstep(1., 0., .25) == 0."
                  " && clamp(5., 2., 1.) == 0. && -7 % 3 == 0 && 5 / 0 == 2147483647 && round(2.5) == 3."
                  " && normalize(vec2(0)) == vec2(0) && log(0.) == 0. && (1 << 32) == 0")),
      kGreen);
  EXPECT_EQ(colorOf(greenIf("smoothstep(1., 0., .25 + iTime) == .84375")), kGreen);
}

TEST_P(WebGlBehaviour, NamesCannotClashWithTheDriver) {
  EXPECT_EQ(
      colorOf(
          "struct patch { float packed, xy; }; float bitCount(float shared) { return shared; }"
          "float GL_core_profile = 1., mi_shade = 1., _vbuffer = 2.;" +
          greenIf(
              "bitCount(buffer.packed + buffer.xy) + GL_core_profile + mi_shade + _vbuffer + row_major == 8.",
              "patch buffer = patch(1., 2.); float row_major = 1.;")),
      kGreen);
}

TEST_P(WebGlBehaviour, PrecisionIsIgnored) {
  EXPECT_EQ(colorOf("precision lowp float; precision mediump int;" +
                    greenIf("fract(x) == .25 && n > 70000",
                            "mediump float x = 4096. + iTime; x += .25; lowp int n = 70001 + iFrame;")),
            kGreen);
}

TEST_P(WebGlBehaviour, GlobalsMayStartFromAnything) {
  EXPECT_EQ(colorOf("float two() { return 2.; } float a = iResolution.x, b, c[2] = float[2](a * two(), b), d "
                    "= gl_FragCoord.x;" +
                    greenIf("a == 4. && c[0] == 8. && c[1] == 0. && d == p.x")),
            kGreen);
}

TEST_P(WebGlBehaviour, WebGl1CodeStillPlays) {
  EXPECT_EQ(
      colorOf("#extension GL_OES_standard_derivatives : enable\n"
              "float round(float x) { return 7.; }; mat2 inverse(mat2 m) { return m; } float iFrameRate = 1.;"
              "void main(void) { float sample = 1., flat = 2., uint = 3.; vec4 texture = "
              "texture2D(iChannel0, vec2(0));"
              "bool ok = round(iGlobalTime) + round(vec2(1.2)).x + iFrameRate + sample + flat + uint + "
              "texture.a == 16.;"
              "gl_FragColor = vec4(!ok, ok, 0, 1); }"),
      kGreen);
  EXPECT_EQ(colorOf("uniform float iTime; void mainImage(inout vec4 o, vec2) { o.g = o.a + iTime; }"),
            kGreen);
}

TEST_P(WebGlBehaviour, AMacroMayMakeOrBeTheEntryPoint) {
  EXPECT_EQ(colorOf("#define mainImage(o, p) o.g = p.x * 2."), kGreen);
  EXPECT_EQ(colorOf("#define M void mainImage(out vec4 o, vec2 p)\nM { o.g = 1.; }"), kGreen);
  EXPECT_EQ(colorOf("void early(out vec4 o) { mainImage(o, vec2(0)); }" + mainImageOf("o.g = 1.;")), kGreen);
}

TEST_P(WebGlBehaviour, TheLaterAssertionColourWins) {
  EXPECT_EQ(colorOf(mainImageOf("o.g = 1.; st_assert(true);")), kGreen);
  EXPECT_EQ(colorOf(mainImageOf("st_assert(false);")), kRed);
  EXPECT_EQ(colorOf(mainImageOf("st_assert(false, 2); st_assert(false, 1);")), (Rgba{0, 0, 255, 255}));
  EXPECT_EQ(colorOf(mainImageOf("st_assert(false, -4);")), (Rgba{255, 255, 0, 255}));
}

TEST_P(WebGlBehaviour, FragCoordIsThePixelCentre) {
  EXPECT_EQ(colorOf(greenIf(
                "gl_FragCoord == vec4(.5, .5, .5, 1) && p == vec2(.5) && iResolution == vec3(4, 4, 1)")),
            kGreen);
}

TEST_P(WebGlBehaviour, EverySharedCaseIsGreen) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path folder = sharedFile("cases/webgl");
  ASSERT_FALSE(std::filesystem::is_empty(folder));
  for (const auto& file : std::filesystem::directory_iterator(folder))
    EXPECT_EQ(colorOf(readFile(file.path())), kGreen) << file.path();
}

}  // namespace
}  // namespace mainimage::test
