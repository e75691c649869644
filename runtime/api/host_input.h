#pragma once

#include <mainimage/mainimage.h>

#include "runtime/input/interactive_input.h"
#include "runtime/render/offline_media.h"

namespace mainimage {

/// Turns the Moments of a host into FrameInputs.
class HostInput {
 public:
  HostInput() = default;
  HostInput(const HostInput&) = delete;  // The clock of `media_` points to this object.
  HostInput& operator=(const HostInput&) = delete;

  /// Call this once a frame. It waits for the decoders of the shader's audio and video files.
  const FrameInput& nextFrame(const CompiledShader& shader, const Moment& moment);
  /// Returns the Sound pass's input. As on Shadertoy, its date does not advance.
  [[nodiscard]] FrameInput forSound();
  void rewind();
  /// Call this when the shader has changed.
  void closeFiles() { media_.reset(); }

  InteractiveInput events;

 private:
  void feedLiveChannels(const CompiledShader& shader, AudioView audio);

  FrameInput last_;
  std::optional<LocalDate> startDate_;  // The first frame or sound after a rewind sets this.
  std::int64_t framesSinceRewind_ = 0;
  std::optional<OfflineMedia> media_;
  std::int64_t mediaFrame_ = 0;
  Analyser analyser_;
};

}  // namespace mainimage
