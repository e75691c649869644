#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "compat/formats/formats.h"
#include "compat/open_source.h"
#include "runtime/inspect/unfed_inputs.h"
#include "runtime/media/audio/analyser.h"
#include "runtime/port/port_media.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

constexpr const char* kEntryHead = R"(#version 420 core
uniform float fGlobalTime;
uniform vec2 v2Resolution;
uniform float fFrameTime;
uniform sampler1D texFFT;
uniform sampler1D texFFTSmoothed;
uniform sampler1D texFFTIntegrated;
uniform sampler2D texPreviousFrame;
uniform sampler2D texNoise;
uniform sampler2D texLogo;
uniform float fMidiKnob;
layout(location = 0) out vec4 out_color;
bool near(float a, float b) { return abs(a - b) < 1e-3; }
vec4 neverCalled() { return texture(texNoise, vec2(0)); }
)";

constexpr const char* kForkImages = R"(layout(r32ui) uniform coherent uimage2D[3] computeTex;
layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
void splat(ivec2 at) { imageAtomicAdd(computeTex[1], at, 2); }
)";

std::string entryOf(const std::string& body, const std::string& globals = "") {
  return fmt::format("{}{}\nvoid main(void) {{\n{}\n}}\n", kEntryHead, globals, body);
}

std::string entryIf(const std::string& condition, const std::string& statements = "",
                    const std::string& globals = "") {
  return entryOf(
      fmt::format("{}\nout_color = {} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);", statements, condition),
      globals);
}

Shader openEntry(const std::string& code) {
  return openText(code, "entry.glsl").pick();
}

/// A sine of amplitude 0.25 in bin 100.
LiveInputs toneInputs() {
  AudioWindow window;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const auto level = static_cast<float>(0.25 * std::sin(2 * std::numbers::pi * 100 * i / window.size()));
    window[i] = {level, level};
  }
  Analyser analyser;
  analyser.update(window);
  return {{{ChannelKind::Microphone}, analyser.frame()}};
}

class Bonzomatic : public DrawingTest {
 protected:
  [[nodiscard]] Image imageAfter(int frames, const Shader& shader, const LiveInputs& live = {}) const {
    Renderer renderer = rendererOf(shader, {40, 36});
    for (int frame = 0; frame < frames; ++frame) renderer.draw({.frame = frame, .seconds = 2, .live = live});
    return imageOf(renderer);
  }
  [[nodiscard]] Rgba colorAfter(int frames, const std::string& code, const LiveInputs& live = {}) const {
    return pixelOf(imageAfter(frames, openEntry(code), live));
  }
};
FOR_EVERY_DRIVER(Bonzomatic);

TEST_P(Bonzomatic, FeedsItsUniformsAndNeedsNothingThatMainDoesNotReach) {
  const Shader shader =
      openEntry(entryIf("fGlobalTime == 2 && v2Resolution.x == 40 && near(fFrameTime, 1. / 60) && "
                        "fMidiKnob == 0 && texture(texFFT, .1) == vec4(0, 0, 0, 1)",
                        "", kForkImages));
  EXPECT_EQ(shader.dialect, "bonzomatic");
  EXPECT_EQ(shader.uniforms.at("fMidiKnob").hint.highest, 1);
  EXPECT_THAT(MediaLibrary().listMissing(shader), testing::IsEmpty());
  EXPECT_THAT(findUnfedInputs(*compile(shader)), testing::IsEmpty());
  EXPECT_EQ(pixelOf(imageAfter(1, shader)), kGreen);
}

TEST_P(Bonzomatic, ComputesItsThreeSpectra) {
  // After two frames, the smoothed value is 0.1 + 0.09 of the plain one, and the integral 0.4 + 0.64.
  EXPECT_EQ(
      colorAfter(2,
                 entryIf("near(level(texFFT), .5) && near(level(texFFTSmoothed), .095) && "
                         "near(level(texFFTIntegrated), .52) && near(texture(texFFT, 101. / 1024).r, .25) && "
                         "near(texelFetch(texFFT, 100, 0).r, .5) && near(texture(texFFT, 0).r, 0) && "
                         "textureSize(texFFT, 0) == 1024",
                         "", "float level(sampler1D s) { return texture(s, 100.5 / 1024 - 3).r; }"),
                 toneInputs()),
      kGreen);
  EXPECT_EQ(colorAfter(3, entryIf("near(texelFetch(texFFT, 100, 0).r, 1)", "", kForkImages), toneInputs()),
            kGreen)
      << "the fork divides by the peak";
}

TEST_P(Bonzomatic, RepeatsAnOpaqueEightBitPreviousFrame) {
  const std::string code = entryOf(
      "vec4 old = texture(texPreviousFrame, gl_FragCoord.xy / v2Resolution + 1);\n"
      "out_color = vec4(old.rg + vec2(10, .4) / 255, old.a, 0);");
  EXPECT_EQ(colorAfter(3, code), (Rgba{30, 0, 255, 255}));
  EXPECT_EQ(colorAfter(2, entryOf("if (gl_FragCoord.x < 9) discard; out_color = vec4(1);")),
            (Rgba{20, 46, 46, 255}));
}

TEST_P(Bonzomatic, ComputeImagesShowInTheNextFrameOnly) {
  const std::string code = entryOf(
      "splat(ivec2(0)); splat(ivec2(-1, 0)); splat(ivec2(40, -1));\n"
      "imageAtomicMax(computeTex[2], ivec2(0), uint(gl_FragCoord.x));\n"
      "ivec2 at = ivec2(gl_FragCoord);\nimageStore(computeTex[0], at, uvec4(7));\n"
      "out_color = vec4(imageLoad(computeTexBack[0], at).x, imageLoad(computeTexBack[1], at).x / 40, "
      "imageLoad(computeTexBack[2], at).x, 0) / 255;",
      kForkImages);
  EXPECT_EQ(colorAfter(1, code), kBlack);
  EXPECT_THAT(findUnfedInputs(*compile(openEntry(code))), testing::IsEmpty());
  const Image image = imageAfter(4, openEntry(code));
  EXPECT_EQ(pixelOf(image), (Rgba{7, 72, 39, 255}));
  EXPECT_EQ(pixelOf(image, 39, 35), (Rgba{7, 0, 0, 255}));
  EXPECT_THAT([&] { (void)findFormat("glsl")->writer.write(openEntry(code), {}, {}); },
              testing::ThrowsMessage<Error>(HasSubstr("compute images")));
}

TEST_P(Bonzomatic, DecodesTexturesFromSrgbWithTheTopRowFirst) {
  const TempFolder folder;
  folder.write("art/logo.png", pngOf({1, 2}, {{188, 188, 188, 255}, kRed}));
  folder.write("config.json", R"({ "textures": { /* A comment. */ "texLogo": "art/logo.png", } })");
  const Shader shader =
      openSource(folder.write("shader.glsl", entryOf("out_color = texture(texLogo, vec2(0, 1.25));"))).pick();
  EXPECT_EQ(colorOf(shader), (Rgba{128, 128, 128, 255}));
  EXPECT_EQ(colorOf(withImagesAs(ImageEncoding::Common, shader, {})), (Rgba{128, 128, 128, 255}));

  const Shader stock = openEntry(entryOf("out_color = neverCalled();"));
  EXPECT_THAT(MediaLibrary().listMissing(stock).at(0).message, HasSubstr("Bonzomatic's texNoise"));
  options.media = MediaLibrary().withStandIns();
  EXPECT_NE(colorOf(stock), kBlack);
}

constexpr const char* kDesktopGlobals = R"(
#define N 3
struct Hit { float d; vec2 uv; int id; };
float time = mod(fGlobalTime, 300);
const float kLate = fGlobalTime * 2, kLater = kLate + 1;
const Hit kHits[] = {{1, {2, 3}, 4}, {5, vec2(6), 7},};
float one() { return 1; }
float twice(float x) { return x * 2; }
uint mixed(uint x) { x ^= x >> 16; x *= 3; return x + 1; }
)";

constexpr const char* kDesktopConditions =
    "time == 2 && kLater == 5 && kHits[0].uv.y == 3 && kHits.length() == 2 && one() / 2 == .5 && twice(N) == "
    "6 && "
    "1 / 2 * time == 0 && N / 2. == 1.5 && sqrt(N * 3) == N && max(1, time) / 4 == .5 && max(1, 2) / 4 == 0 "
    "&& "
    "(time > 1 ? 1 : .5) == 1 && mixed(2) == 7 && time.xxx == vec3(2) && ivec2(1, 2) * time == vec2(2, 4) && "
    "Hit(1, ivec2(2), 3).uv.x == 2 && float[](1, 2)[1] == 2 && sum == 3 && smoothstep(0, 4, 2) == .5 && "
    "fma(time, 3, 1) == 7 && bitCount(7) == 3 && findMSB(9u) == 3 && findMSB(-1) == -1 && findLSB(12) == 2 "
    "&& "
    "bitfieldReverse(1u) == 0x80000000u && bitfieldExtract(-256, 8, 4) == -1 && bitfieldInsert(255u, 0u, 4, "
    "2) == 207u && "
    "unpackUnorm4x8(packUnorm4x8(vec4(0, 1, 0, 1))).yz == vec2(1, 0) && ldexp(time, 2) == 8 && "
    "frexp(time * 3, e) == .75 && e == 3 && dFdxFine(gl_FragCoord.x) == 1 && pow(-1, 2) + 1 == 1";
constexpr const char* kDesktopStatements =
    "precise float sum = 0f; int e; switch (e) { default: } for (int i = 0; i < time + 1; i++) sum += i;";

TEST_P(Bonzomatic, RunsDesktopGlslOnEveryDriver) {
  EXPECT_EQ(colorAfter(1, entryIf(kDesktopConditions, kDesktopStatements, kDesktopGlobals)), kGreen);
}

TEST_P(Bonzomatic, PortsKeepTheImage) {
  const Shader shader = openEntry(entryIf(
      fmt::format("{} && texture(texFFTSmoothed, 0).r == 0 && texture(texPreviousFrame, vec2(0)).a == 1",
                  kDesktopConditions),
      kDesktopStatements, std::string(kDesktopGlobals) + kForkImages));
  for (const char* target : {"shadertoy", "glsl"}) {
    const TempFolder folder;
    const Port port = findFormat(target)->writer.write(shader, {}, {.glslVersion = GlslVersion::Es300});
    for (const auto& [name, text] : port.files) folder.write(name, text);
    EXPECT_EQ(pixelOf(imageAfter(2, openSource(folder / port.entry).pick())), kGreen) << target;
  }
}

}  // namespace
}  // namespace mainimage::test
