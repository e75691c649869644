#include <gmock/gmock.h>

#include "runtime/media/audio/analyser.h"
#include "runtime/media/live_input.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

Shader withChannel(const std::string& code, const Channel& channel) {
  Shader shader = snippetOf(code);
  shader.passes[0].channels[0] = channel;
  return shader;
}

/// Returns a video frame that is green at the bottom and red at the top.
FrameInput showingTwoRows(const Channel& channel) {
  const Image rows = {.size = {1, 2}, .texels = {0, 255, 0, 255, 255, 0, 0, 255}};
  return {.live = {{sourceOf(channel), {std::make_shared<const Image>(rows), 1.5}}}};
}

class LiveChannel : public DrawingTest {
 protected:
  Channel video = {.kind = ChannelKind::Video, .media = {"clip.mp4"}, .sampler = {.flip = true}};
};

TEST_P(LiveChannel, HasTheSizeAndTimeOfItsFrameAndIsUnboundWithoutOne) {
  const std::string playing = greenIf("iChannelResolution[0] == vec3(1, 2, 1) && iChannelTime[0] == 1.5");
  EXPECT_EQ(colorOf(withChannel(playing, video), showingTwoRows(video)), kGreen);
  const std::string absent =
      greenIf("iChannelResolution[0] == vec3(0) && texture(iChannel0, p) == vec4(0, 0, 0, 1)");
  EXPECT_EQ(colorOf(withChannel(absent, video)), kGreen);
}

TEST_P(LiveChannel, FollowsItsSampler) {
  EXPECT_EQ(colorOf(withChannel(kShowChannel, video), showingTwoRows(video)), kGreen);
  video.sampler.flip = false;
  EXPECT_EQ(colorOf(withChannel(kShowChannel, video), showingTwoRows(video)), kRed);
  video.sampler.filter = Filter::Mipmap;
  const std::string averaged = greenIf("distance(textureLod(iChannel0, vec2(0), 1.).rg, vec2(.5)) < .01");
  EXPECT_EQ(colorOf(withChannel(averaged, video), showingTwoRows(video)), kGreen);
}

TEST_P(LiveChannel, RedrawsOnlyForANewFrame) {
  Renderer renderer = rendererOf(withChannel(kShowChannel, video));
  const FrameInput input = showingTwoRows(video);
  EXPECT_TRUE(renderer.draw({}));
  EXPECT_TRUE(renderer.draw(input));
  EXPECT_FALSE(renderer.draw(input));
  EXPECT_TRUE(renderer.draw(showingTwoRows(video)));
  EXPECT_TRUE(renderer.draw({}));
}

TEST_P(LiveChannel, ShowsAudioInRedWithTheWaveAboveTheSpectrum) {
  const Channel mic = {.kind = ChannelKind::Microphone};
  const std::string code = greenIf(
      "texelFetch(iChannel0, ivec2(9, 0), 0) == vec4(0, 0, 0, 1) && iChannelResolution[0] == vec3(512, 2, 1) "
      "&&"
      "distance(texelFetch(iChannel0, ivec2(9, 1), 0), vec4(128. / 255., 0, 0, 1)) < .001");
  EXPECT_EQ(colorOf(withChannel(code, mic), {.live = {{sourceOf(mic), {Analyser().texture()}}}}), kGreen);
}

FOR_EVERY_DRIVER(LiveChannel);

TEST(LiveOverrides, FeedEveryAudioChannelAndNoOther) {
  Shader shader = withChannel(kShowChannel, {.kind = ChannelKind::MusicStream});
  auto& channels = shader.passes[0].channels;
  channels[1].kind = ChannelKind::Microphone;
  LiveOverrides{.audio = "song.flac"}.applyTo(shader);
  EXPECT_EQ(sourceOf(channels[0]), (LiveSource{ChannelKind::Music, {"song.flac", true}}));
  EXPECT_EQ(channels[1], channels[0]);
  EXPECT_EQ(channels[2].kind, ChannelKind::Unbound);
}

TEST(LiveOverrides, FeedASnippetButLeaveShadertoysUnboundChannelsBlack) {
  Shader snippet = snippetOf(kShowChannel);
  Shader published = snippet;
  published.info.id = "Abc123";
  for (Shader* shader : {&snippet, &published}) LiveOverrides{.audio = "system"}.applyTo(*shader);
  EXPECT_EQ(snippet.passes[0].channels[0].kind, ChannelKind::Microphone);
  EXPECT_EQ(published.passes[0].channels[0].kind, ChannelKind::Unbound);
}

TEST(LiveOverrides, SayWhenAWebcamHasNoChannelToGoTo) {
  Shader snippet = snippetOf(kShowChannel);
  Shader published = snippet;
  published.info.id = "Abc123";
  for (Shader* shader : {&snippet, &published}) LiveOverrides{.webcam = "clip.mp4"}.applyTo(*shader);
  EXPECT_EQ(sourceOf(snippet.passes[0].channels[0]), (LiveSource{ChannelKind::Webcam, {"clip.mp4", true}}));
  EXPECT_EQ(published.notes.back().id, "no-webcam-channel");
}

TEST(LiveOverrides, AreTheOnlyWayToNameADevice) {
  EXPECT_EQ(sourceOf({.kind = ChannelKind::Microphone, .media = {kSystemAudio}}).media, MediaName());
  EXPECT_EQ(sourceOf({.kind = ChannelKind::Webcam, .media = {"/dev/video7"}}).media, MediaName());
}

}  // namespace
}  // namespace mainimage::test
