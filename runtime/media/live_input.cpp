#include "runtime/media/live_input.h"

#include <functional>

namespace mainimage {
namespace {

Channel audioChannel(const std::string& choice) {
  if (choice != "mic" && choice != kSystemAudio) return {.kind = ChannelKind::Music, .media = {choice, true}};
  return {.kind = ChannelKind::Microphone,
          .media = {choice == "mic" ? "" : choice, true},
          .sampler = {Filter::Linear, Wrap::Repeat}};
}

using KindTest = bool (*)(ChannelKind);

/// Applies `change` to the channels whose kind passes the test. Returns whether there were any.
bool changeChannels(Shader& shader, KindTest test, const std::function<void(Channel&)>& change) {
  bool hasChanged = false;
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (!test(channel.kind)) continue;
      change(channel);
      hasChanged = true;
    }
  }
  return hasChanged;
}

/// Works like changeChannels(), but falls back to the unbound channels.
bool feedChannels(Shader& shader, KindTest test, const std::function<void(Channel&)>& change) {
  const KindTest isUnbound = [](ChannelKind kind) { return kind == ChannelKind::Unbound; };
  return changeChannels(shader, test, change) ||
         (shader.info.id.empty() && changeChannels(shader, isUnbound, change));
}

}  // namespace

bool isAudio(ChannelKind kind) {
  return kind == ChannelKind::Music || kind == ChannelKind::MusicStream || kind == ChannelKind::Microphone;
}

bool isLive(ChannelKind kind) {
  return isAudio(kind) || kind == ChannelKind::Video || kind == ChannelKind::Webcam;
}

LiveSource sourceOf(const Channel& channel) {
  // Only the user may choose which device is opened.
  const bool isDevice = channel.kind == ChannelKind::Microphone || channel.kind == ChannelKind::Webcam;
  return {channel.kind, isDevice && !channel.media.chosenByUser ? MediaName() : channel.media};
}

const LiveFrame* findLive(const LiveInputs& inputs, const Channel& channel) {
  const auto found = isLive(channel.kind) ? inputs.find(sourceOf(channel)) : inputs.end();
  return found == inputs.end() ? nullptr : &found->second;
}

bool isFileSource(const LiveSource& source) {
  if (source.kind != ChannelKind::Webcam)
    return source.kind == ChannelKind::Music || source.kind == ChannelKind::Video;
  const std::string& path = source.media.path;
  return !path.empty() && !path.starts_with(kCameraPrefix) && !path.starts_with("/dev/video") &&
         !path.starts_with("/dev/v4l/");
}

std::optional<FfmpegInput> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                        const LiveSource& source) {
  if (!isFileSource(source)) return std::nullopt;
  const std::vector<std::filesystem::path> files =
      library.find(shader, {.kind = source.kind, .media = source.media});
  return files.empty() ? std::nullopt : std::optional(FfmpegInput{files.front(), source.media.path});
}

void LiveOverrides::applyTo(Shader& shader) const {
  if (!audio.empty()) feedChannels(shader, isAudio, [&](Channel& channel) { channel = audioChannel(audio); });
  if (webcam.empty()) return;
  const auto showWebcam = [&](Channel& channel) {
    if (channel.kind == ChannelKind::Unbound)
      channel = {.kind = ChannelKind::Webcam, .sampler = {.flip = true}};
    channel.media = {webcam, true};
  };
  if (!feedChannels(
          shader, [](ChannelKind kind) { return kind == ChannelKind::Webcam; }, showWebcam))
    shader.notes.push_back(
        {Severity::Note, "no-webcam-channel", "This shader has no channel that --webcam could feed."});
}

std::optional<LiveSource> LiveOverrides::audioFile() const {
  const LiveSource source = sourceOf(audioChannel(audio));
  return !audio.empty() && isFileSource(source) ? std::optional(source) : std::nullopt;
}

std::set<LiveSource> LiveOverrides::musicOf(const Shader& shader) const {
  std::set<LiveSource> music;
  if (const std::optional<LiveSource> chosen = audioFile()) music.insert(*chosen);
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (channel.kind == ChannelKind::Music) music.insert(sourceOf(channel));
    }
  }
  return music;
}

}  // namespace mainimage
