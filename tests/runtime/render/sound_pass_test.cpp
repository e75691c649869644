#include "runtime/render/sound_pass.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;

constexpr std::int64_t kSitesBlock = 262144;

class Sound : public DrawingTest {
 protected:
  static Shader withSound(const std::string& code) {
    Shader shader = snippetOf(mainImageOf("o = vec4(0);"));
    shader.passes.push_back({.kind = PassKind::Sound, .code = {{"Sound", code}}});
    return shader;
  }

  static Shader returning(const std::string& value) {
    return withSound("vec2 mainSound(int samp, float time) { return " + value + "; }");
  }

  std::vector<StereoSample> update(Shader shader, std::int64_t first = 0, std::size_t count = 1,
                                   const FrameInput& input = {}) {
    std::vector<StereoSample> samples(count);
    SoundPass(compile(std::move(shader))).render(first, samples, input);
    return samples;
  }
};

TEST_P(Sound, CountsSamplesAndSecondsAcrossBlocks) {
  const std::int64_t first = 40 * kSitesBlock - 1;
  const std::vector<StereoSample> samples =
      update(returning("vec2(float(samp % 1024) / 1024., time / 256.)"), first, 2);
  EXPECT_EQ(samples[0].left, 1023.F / 1024);
  EXPECT_EQ(samples[1].left, 0);
  EXPECT_EQ(samples[1].right * 256, static_cast<float>(40.0 * kSitesBlock / kSampleRate));
}

TEST_P(Sound, TakesTheOlderSignatureAndCommon) {
  Shader shader = withSound("vec2 mainSound(float time) { return vec2(time, LEVEL); }");
  shader.common = {{"Common", "#define LEVEL -.5\n"}};
  const StereoSample sample = update(shader, kSampleRate / 4)[0];
  EXPECT_FLOAT_EQ(sample.left, 0.25);
  EXPECT_EQ(sample.right, -0.5);
}

TEST_P(Sound, ReadsTexturesAndNoOtherKindOfChannel) {
  const TempFolder folder;
  Shader shader = returning(
      "vec2(texture(iChannel0, vec2(0)).g / iChannelResolution[0].x, texture(iChannel1, vec2(0)).a)");
  shader.passes[1].channels[0] = {.kind = ChannelKind::Texture,
                                  .media = {folder.write("a.png", pngOf({2, 1}, {kGreen, kGreen})), true}};
  shader.passes[1].channels[1].kind = ChannelKind::Buffer;
  EXPECT_THAT(update(shader), ElementsAre(StereoSample{0.5, 1}));
}

TEST_P(Sound, ClipsLoudSamplesAndSilencesNans) {
  EXPECT_THAT(
      update(returning("samp == 0 ? vec2(1.7, -40) : vec2(sqrt(-time), 1. / float(samp - 1))"), -1, 3),
      ElementsAre(StereoSample(), StereoSample{1, -1}, StereoSample{0, 1}));
  EXPECT_EQ(toInt16(1), 32767);
  EXPECT_EQ(toInt16(-1), -32768);
}

TEST_P(Sound, SeesWholeSecondsOfTheDateAndTheUsersUniforms) {
  const Shader shader =
      withSound("uniform float gain; vec2 mainSound(int s, float t) { return vec2(gain, iDate.w / 4.); }");
  const FrameInput input = {.date = LocalDate(LocalDate::duration(2.7)), .uniforms = {{"gain", {0.25}}}};
  EXPECT_THAT(update(shader, 0, 1, input), ElementsAre(StereoSample{0.25, 0.5}));
}

TEST_P(Sound, GivesTheSameSamplesForAnySplitOfTheRange) {
  SoundPass pass(compile(returning("fract(sin(vec2(time, samp) * 977.) * 4375.)")));
  const std::int64_t first = kSitesBlock - 9000;
  std::vector<StereoSample> whole(20000);
  pass.render(first, whole, {});
  std::vector<StereoSample> pieces(whole.size());
  std::mt19937 random(5);
  for (std::size_t at = 0, count = 0; at < pieces.size(); at += count) {
    count = std::min<std::size_t>(1 + random() % 1500, pieces.size() - at);
    pass.render(first + static_cast<std::int64_t>(at), std::span(pieces).subspan(at, count), {});
  }
  EXPECT_TRUE(pieces == whole);
}

FOR_EVERY_DRIVER(Sound);

}  // namespace
}  // namespace mainimage::test
