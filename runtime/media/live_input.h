// Live channels are those that change over time: music, the microphone, video and the webcam.
#pragma once

#include <map>
#include <memory>

#include "compat/media/media_library.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// What feeds a live channel. Channels with equal sources show the same content.
struct LiveSource {
  ChannelKind kind = ChannelKind::Unbound;
  /// For the microphone and the webcam, this holds the user's choice, if any. See live_overrides.h.
  MediaName media;

  auto operator<=>(const LiveSource&) const = default;
};

using LiveInputs = std::map<LiveSource, LiveFrame>;

[[nodiscard]] bool isAudio(ChannelKind kind);
[[nodiscard]] bool isLive(ChannelKind kind);
[[nodiscard]] LiveSource sourceOf(const Channel& channel);

/// Returns null if the channel is not live or has no frame.
[[nodiscard]] const LiveFrame* findLive(const LiveInputs& inputs, const Channel& channel);

/// Returns whether the source is a file, as opposed to a device or a SoundCloud track.
[[nodiscard]] bool isFileSource(const LiveSource& source);
/// Returns nothing if the source is not a file, or if the file is missing.
[[nodiscard]] std::optional<FfmpegInput> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                                      const LiveSource& source);

}  // namespace mainimage
