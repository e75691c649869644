// Channels that change by themselves: music, the microphone, video and the webcam.
#pragma once

#include <map>
#include <memory>

#include "compat/model/shader.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// What feeds such a channel. Channels with equal sources show the same thing.
struct LiveSource {
  ChannelKind kind = ChannelKind::Unbound;
  /// For the microphone and the webcam, what the user has chosen, if anything. See live_choices.h.
  MediaName media;

  auto operator<=>(const LiveSource&) const = default;
};

struct LiveFrame {
  /// The audio texture, or a video's frame with its bottom row first. Never null. Keep the same
  /// pointer while the picture stays the same, so that passes can be skipped.
  std::shared_ptr<const Image> picture;
  double seconds = 0;  // iChannelTime.
};

using LiveInputs = std::map<LiveSource, LiveFrame>;

[[nodiscard]] bool isAudio(ChannelKind kind);
[[nodiscard]] bool isLive(ChannelKind kind);
[[nodiscard]] LiveSource sourceOf(const Channel& channel);

/// Null if the channel is not live or has nothing to show.
[[nodiscard]] const LiveFrame* findLive(const LiveInputs& inputs, const Channel& channel);

}  // namespace mainimage
