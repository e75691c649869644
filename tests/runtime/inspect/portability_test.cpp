#include "runtime/inspect/portability.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

class Portability : public testing::Test {
 protected:
  [[nodiscard]] Diagnostics inspect(const Shader& shader) const {
    return inspectPortability(context.device(), shader, {}, {16, 8});
  }

  /// "id:line" for each warning, and "id:line?" for each note.
  [[nodiscard]] std::string findingsOf(const Shader& shader) const {
    std::string text;
    for (const Diagnostic& found : inspect(shader)) {
      text += fmt::format("{}{}:{}{}", text.empty() ? "" : " ", found.id, found.location.line,
                          found.severity == Severity::Note ? "?" : "");
    }
    return text;
  }

  /// `lines` begin at line 2, and set `v`, which is shown. x runs from -1 to 1.
  [[nodiscard]] std::string findingsIn(const std::string& lines, const std::string& before = "") const {
    return findingsOf(snippetOf(before + mainImageOf("float x = p.x / 8. - 1., v = 0.;\n" + lines +
                                                     "\no = vec4(v > .3, .5, v < .1, 1);")));
  }

  gl::HeadlessContext context{gl::ApiChoice::Auto};
};

TEST_F(Portability, WarnsAtTheLineOfEachOperationThatAffectsPixels) {
  EXPECT_EQ(findingsIn(R"(float a[3] = float[](0., .1, 1.); int i = int(p.x);
      if (p.y < 1.) v = pow(vec2(x, 1), vec2(2)).x;
      else if (p.y < 2.) v = sqrt(x);
      else if (p.y < 3.) v = acos(2. * x);
      else if (p.y < 4.) v = tanh(99. * x);
      else if (p.y < 5.) v = a[i];
      else if (p.y < 6.) v = float(uint(9. * x) & 2u) * float(x > -.2 || uint(9. * x) < 99u);
      else if (p.y < 7.) v = float(-i % 7 == 3);
      else v = float(9 / (i & 1) == 3);)"),
            "negative-pow:3 outside-domain:4 outside-domain:5 tanh-overflow:6 index-out-of-range:7 "
            "negative-to-uint:8 negative-remainder:9 division-by-zero:10");
}

TEST_F(Portability, IsSilentWhereTheUndefinedNeverHappensOrNeverShows) {
  EXPECT_EQ(findingsIn(R"(float a[3] = float[](0., .1, 1.), y = x; y *= y;
      v += pow(y, 1.5) + acos(x) + a[int(y * 2.9)];
      float root = sqrt(x);
      if (x >= 0.) v *= root;)"),
            "");
}

TEST_F(Portability, AVariableThatMayBeUninitializedIsAWarningOnlyIfTheImageShowsIt) {
  EXPECT_EQ(findingsIn("float d; if (x > 0.) d = .2;\nv = d;"), "uninitialised-variable:3");
  EXPECT_EQ(findingsIn("float d; if (x > -2.) d = .2;\nv = d;"), "uninitialised-variable:3?");
  EXPECT_EQ(findingsIn(
                "S s; if (x > 0.) s.a[1] = .2;\nv = s.a[1];\nif (x > .5) g = 0.; v += g;\nv += f(x).x;",
                "struct S { float a[2]; }; float g; void h(float x, out vec2 r) { if (x < .5) r = vec2(0); } "
                "vec2 f(float x) { vec2 r; h(x, r); return r; }"),
            "uninitialised-variable:1 uninitialised-variable:3 uninitialised-variable:4");
}

TEST_F(Portability, ReportsCertainHazardsWithoutTesting) {
  EXPECT_EQ(
      findingsIn(
          R"(float buffer = f(x) + fma(x) + t;
      v = smoothstep(1., 0., .25);
      v += smoothstep(.5, .2, x);
      v += step(9., pow(-2., 2.));
      v += float(-7 % 3);
      v += clamp(x, 1., 0.);
      v *= (v += 1.);
      mediump float n = fract(sin(x) * 43758.5);)",
          "float t = iTime; float f(float x) { if (x > 0.) return 1.; } float fma(float x) { return x; }"),
      "global-initialiser:1 missing-return:1 redefined-built-in:1 reserved-name:2 reversed-smoothstep:3 "
      "reversed-smoothstep:4? negative-pow:5 undefined-constant:6 reversed-clamp:7 evaluation-order:8 "
      "low-precision:9? sin-hash:9?");
}

TEST_F(Portability, ReportsALineOfCommonOnceAndAFetchOutsideItsTexture) {
  const Shader shader{.common = {{"Common", "\nfloat one() { float sum; return ++sum; }"}},
                      .passes = {bufferPass('A', "o = vec4(one());"),
                                 imagePass("o = vec4(one() * texelFetch(iChannel0, ivec2(p) - 1, 0).rgb, 1);",
                                           {bufferChannel('A')})}};
  EXPECT_EQ(findingsOf(shader), "uninitialised-variable:2 fetch-out-of-range:1");
}

TEST_F(Portability, TracesANanInABufferToItsLineAndNamesItAsTheCauseOfBlack) {
  const Diagnostics found = inspect(
      {.passes = {
           bufferPass('A',
                      "float t = float(iFrame - 30);\no = texture(iChannel0, p / iResolution.xy) / 2.;\n"
                      "o += (t - p.x * t) / t;\no.a = 1.;",
                      {bufferChannel('A')}),
           imagePass("o = vec4(abs(texture(iChannel0, p).rgb), 1);", {bufferChannel('A')})}});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(std::tuple(found[0].id, found[0].pass, found[0].location.line),
            std::tuple("nan-in-buffer", "Buffer A", 3));
  EXPECT_THAT(found[0].message, HasSubstr("frame 30"));
  EXPECT_EQ(found.back().id, "black-picture");
  EXPECT_THAT(found.back().message, HasSubstr("A buffer holds NaN"));
}

TEST_F(Portability, TracesANanInTheImageAndReportsItOnce) {
  const auto shown = [&](const std::string& value) {
    return findingsOf(snippetOf(
        mainImageOf("float x = floor(p.x) - 8.;\nfloat v = " + value + ";\no = vec4(v, 1, 1, 1);")));
  };
  EXPECT_EQ(shown("normalize(vec2(x)).x"), "nan-in-picture:2");
  EXPECT_EQ(shown("pow(x, .7)"), "negative-pow:2");
}

TEST_F(Portability, SaysWhyItIsBlack) {
  const auto causeOf = [&](const std::string& body, const Channel& channel = {}) {
    std::string text;
    for (const Diagnostic& found : inspect({.passes = {imagePass(body, {channel})}}))
      text += found.message + '\n';
    EXPECT_THAT(text, HasSubstr("The image is black")) << body;
    return text;
  };
  const std::string sampling = "o = vec4(texture(iChannel0, p).rgb, 1);";
  EXPECT_THAT(causeOf(sampling), HasSubstr("nothing is bound"));
  EXPECT_THAT(causeOf(sampling, bufferChannel('B')),
              HasSubstr("it shows Buffer B, and the shader has no such pass"));
  EXPECT_THAT(causeOf(sampling, {.kind = ChannelKind::Texture, .media = {"gone.png"}}),
              HasSubstr("file is missing"));
  EXPECT_THAT(causeOf("o = vec4(-p.xxx, 1);"), HasSubstr("No value is above 0"));
  EXPECT_THAT(causeOf("o = vec4(.001, 0, 0, 1);"), HasSubstr("The brightest value is 0.001"));
  EXPECT_THAT(causeOf("o = vec4(1); if (p.x > 0.) discard;"), HasSubstr("Every pixel is discarded"));
  EXPECT_THAT(causeOf("o = vec4(iMouse.xyx, 1);"), HasSubstr("until the mouse"));
}

TEST_F(Portability, DoesNotCallBlackWhatOnlyWaitsForTimeOrSound) {
  EXPECT_EQ(findingsOf({.passes = {imagePass("o = vec4(iTime > 3., 0, 0, 1);")}}), "");
  EXPECT_EQ(findingsOf(
                {.passes = {imagePass("o = texture(iChannel0, p);", {{{.kind = ChannelKind::Microphone}}})}}),
            "");
}

TEST_F(Portability, ChecksAPortAsItsHostWouldRunIt) {
  const std::string code =
      "#version 300 es\nout vec4 o;\nvoid main() {\no = vec4(pow(gl_FragCoord.x - 4., 2.), 1, 1, .5); }";
  EXPECT_EQ(findingsOf(importBytes(code, {.name = "port.frag"}).pick()),
            "negative-pow:4 host-refuses:2 alpha-below-one:4?");
}

TEST_F(Portability, ChecksEveryPassAsItsHostWouldRunIt) {
  const TempFolder folder;
  folder.write("a.frag",
               "#version 300 es\nprecision highp float;\nout vec4 o;\nvoid main() { o = vec4(1); }");
  folder.write(
      "b.frag",
      "#version 300 es\nout vec4 o;\nuniform sampler2D t;\nvoid main() { o = texture(t, vec2(0)); }");
  const std::string manifest = folder.write("manifest.json", R"({"format": "mainimage-passes", "version": 1,
      "passes": [{"name": "a", "file": "a.frag"}, {"file": "b.frag", "channels": {"t": {"pass": "a"}}}]})");
  EXPECT_EQ(findingsOf(openSource(manifest).pick()), "host-refuses:2");
}

TEST_F(Portability, AHashInThePreludeDoesNotHideOneInTheShader) {
  const std::string code = "o = vec4(fsnoise(FC.xy));\no.x = fract(sin(FC.x) * 4e4); o.a = 1.;";
  EXPECT_EQ(findingsOf(importBytes(code, {.name = "hash.glsl"}).pick()), "sin-hash:2?");
}

}  // namespace
}  // namespace mainimage::test
