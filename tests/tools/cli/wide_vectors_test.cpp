// llvmpipe with 512-bit vectors has no colour outputs, and must draw the same pixels without them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "compat/os/cpu.h"
#include "compat/os/files.h"
#include "runtime/gl/headless_context.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

// This counts as a costly shader, but its loops end at once.
constexpr const char* kSeemsCostly = R"(
  for (int i = 0; i < 99 && p.x < 0.; ++i) for (int j = 0; j < 99 && p.y < 0.; ++j)
    for (int k = 0; k < 99 && p.x < p.y; ++k) o += sin(o * 3.) * cos(o) + pow(o, o) * exp(o);
)";

class WideVectors : public testing::Test {
 protected:
  void SetUp() override {
    if (!hasAvx512() || !environmentValue("GALLIUM_OVERRIDE_CPU_CAPS").empty() ||
        !gl::HeadlessContext().device().isSoftware)
      GTEST_SKIP() << "This needs llvmpipe with AVX-512";
  }

  /// Returns what `render` prints, or else the file that it writes.
  [[nodiscard]] std::string render(Words arguments, const std::string& output,
                                   const Words& environment) const {
    arguments.insert(arguments.begin(), {"render", "-o", output == "-" ? output : folder / output});
    const ProcessResult result = runMainimage(arguments, {.environment = environment});
    EXPECT_EQ(result.status, 0) << result.err;
    return output == "-" ? result.out : peekFile(folder / output);
  }

  void expectSameWhenWide(const Words& arguments, const std::string& output = "-") const {
    const std::string plain = render(arguments, output, {"LP_NATIVE_VECTOR_WIDTH=256"});
    EXPECT_FALSE(plain.empty());
    EXPECT_TRUE(render(arguments, output, {"LP_NATIVE_VECTOR_WIDTH=512"}) == plain);
  }

  void expectAutoLikeFragment(Words arguments) const {
    const std::string automatic = render(arguments, "-", {});
    arguments.insert(arguments.end(), {"--backend", "fragment"});
    EXPECT_TRUE(automatic == render(arguments, "-", {}));
  }

  TempFolder folder;
};

TEST_F(WideVectors, KeepDerivativesDiscardsNansAndTheMipmapsOfBuffers) {
  folder.write("buffer.glsl", "#iChannel0 \"self\"\n" + mainImageOf(R"(
    if (sin(p.x * p.y + float(iFrame)) > .7) discard;
    o = sin(p.xyxy * p.yyxx * vec4(.37, .11, .9, 1)) + .5 * texelFetch(iChannel0, ivec2(p), 0);)"));
  const std::string image = folder.write("main.glsl", R"(#iChannel0 "file://buffer.glsl"
#iChannel0::MinFilter "LinearMipMapLinear"
)" + mainImageOf(R"(
    o = texture(iChannel0, p * p / 300., .3);
    o = vec4(floatBitsToUint(o + fwidth(o)) & 255u) / 255.;
    if (p.x < 2.) o.r = sqrt(-p.x);)"));
  expectSameWhenWide({image, "--size", "45x23", "--frames", "3"});
  expectSameWhenWide({image, "--size", "45x23", "--frames", "2", "--supersample", "2", "--motion-blur", "2"});
}

TEST_F(WideVectors, KeepTheSamplesOfSound) {
  expectSameWhenWide({projectFile("samples/chimes"), "--duration", "0.1", "--start", "1"}, "sound.wav");
}

TEST_F(WideVectors, KeepTheChromaOfVideo) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const std::string noise =
      folder.write("noise.glsl", mainImageOf("o = fract(p.xyxy * p.yyxx * vec4(.37, .11, .93, 1));"));
  expectSameWhenWide({noise, "--size", "50x34", "--frames", "2"}, "noise.mp4");
}

TEST_F(WideVectors, AutoDrawsFilteredTexturesAsFragmentDoes) {
  folder.write("noise.png", peekFile(projectFile("docs/images/compare-report.png")));
  const std::string textured = folder.write("textured.glsl", R"(#iChannel0 "file://noise.png"
#iChannel0::MinFilter "LinearMipMapLinear"
)" + mainImageOf(fmt::format("o = texture(iChannel0, p * p / 9000. + iTime); {}", kSeemsCostly)));
  expectAutoLikeFragment({textured, "--size", "64x64", "--frames", "8"});
}

TEST_F(WideVectors, AutoGoesOnWithTheDefaultWidthWhenALoopIsCutShort) {
  // Eight pixels are two rows, and run one of the loops. Sixteen run both, which is too long from frame 97
  // on.
  const std::string loops =
      folder.write("loops.glsl", "#iChannel0 \"self\"\n" + mainImageOf(fmt::format(R"(
    int row = int(p.y) & 2, count = iFrame < 97 ? 9 : 20000;
    o = fract(texelFetch(iChannel0, ivec2(p), 0) + .1);
    for (int i = 0; i < count * row; ++i) o.r += 1e-6 * p.x;
    for (int i = 0; i < count * (2 - row); ++i) o.g += 1e-6 * p.x; {})",
                                                                                   kSeemsCostly)));
  expectAutoLikeFragment({loops, "--size", "16x16", "--frames", "100"});
  const ProcessResult bench = runMainimage({"bench", loops, "--size", "16x16", "--frames", "100", "--cold"});
  EXPECT_EQ(bench.status, 0) << bench.err;
}

TEST_F(WideVectors, ABatchReturnsToTheDefaultWidthForAScript) {
  // The shader never changes, so its width depends on its estimated cost and not on a timing of it.
  const std::string costly = folder.write("costly.glsl", mainImageOf(kSeemsCostly));
  const std::string sketch = folder.write("sketch/sketch.js", R"(let s;
function preload() { s = loadShader('a.vert', 'a.frag'); }
function setup() { createCanvas(8, 8, WEBGL); }
function draw() { shader(s); rect(0, 0, 8, 8); })");
  folder.write("sketch/a.vert",
               "attribute vec3 aPosition; void main() { gl_Position = vec4(aPosition, 1); }");
  folder.write("sketch/a.frag", "precision highp float; void main() { gl_FragColor = vec4(1); }");
  const ProcessResult result =
      runMainimage({"bench", costly, sketch, "--size", "8x8", "--frames", "1", "--json"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Json::parse(result.out.substr(result.out.find('\n')))["wide_vectors"], false);
}

}  // namespace
}  // namespace mainimage::test
