#include "runtime/media/live_input.h"

namespace mainimage {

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
  return !path.empty() && !path.starts_with("/dev/video") && !path.starts_with("/dev/v4l/");
}

std::optional<FfmpegInput> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                        const LiveSource& source) {
  if (!isFileSource(source)) return std::nullopt;
  const std::vector<std::filesystem::path> files =
      library.find(shader, {.kind = source.kind, .media = source.media});
  return files.empty() ? std::nullopt : std::optional(FfmpegInput{files.front(), source.media.path});
}

}  // namespace mainimage
