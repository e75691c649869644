#include "runtime/live/live_choices.h"

#include <algorithm>

namespace mainimage {
namespace {

Channel audioChannel(const std::string& choice) {
  if (choice != "mic" && choice != kSystemAudio) return {.kind = ChannelKind::Music, .media = {choice, true}};
  return {.kind = ChannelKind::Microphone,
          .media = {choice == "mic" ? "" : choice, true},
          .sampler = {Filter::Linear, Wrap::Repeat}};
}

bool hasAudioChannel(const Pass& pass) {
  return std::ranges::any_of(pass.channels, isAudio, &Channel::kind);
}

}  // namespace

void LiveChoices::applyTo(Shader& shader) const {
  const bool fillsUnbound = shader.info.id.empty() && std::ranges::none_of(shader.passes, hasAudioChannel);
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      const bool isVacant = fillsUnbound && channel.kind == ChannelKind::Unbound;
      if (!audio.empty() && (isAudio(channel.kind) || isVacant)) channel = audioChannel(audio);
      if (!webcam.empty() && channel.kind == ChannelKind::Webcam) channel.media = {webcam, true};
    }
  }
}

std::optional<LiveSource> LiveChoices::song() const {
  const LiveSource source = sourceOf(audioChannel(audio));
  return !audio.empty() && isFileSource(source) ? std::optional(source) : std::nullopt;
}

std::set<LiveSource> LiveChoices::musicOf(const Shader& shader) const {
  std::set<LiveSource> music;
  if (const std::optional<LiveSource> chosen = song()) music.insert(*chosen);
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (channel.kind == ChannelKind::Music) music.insert(sourceOf(channel));
    }
  }
  return music;
}

bool isFileSource(const LiveSource& source) {
  if (source.kind != ChannelKind::Webcam)
    return source.kind == ChannelKind::Music || source.kind == ChannelKind::Video;
  const std::string& path = source.media.path;
  return !path.empty() && !path.starts_with("/dev/video") && !path.starts_with("/dev/v4l/");
}

}  // namespace mainimage
