#pragma once

#include <mainimage/mainimage.h>

#include "runtime/input/frame_input.h"
#include "runtime/render/offline_media.h"

namespace mainimage {

/// Turns a host's moments and events into what the renderer takes.
class HostInput {
 public:
  HostInput() = default;
  HostInput(const HostInput&) = delete;  // The feed's clock points here.
  HostInput& operator=(const HostInput&) = delete;

  void setPointer(Point at, bool isDown);
  void setKey(int keyCode, bool isDown);
  void setUniform(const std::string& name, UniformValue value) { last_.uniforms[name] = std::move(value); }

  /// Call once a frame. It waits for the decoders of the shader's music and video files.
  const FrameInput& nextFrame(const CompiledShader& shader, const Moment& moment);
  /// What the Sound pass takes. As on the site, its date stays that of the start.
  [[nodiscard]] FrameInput forSound();

  void rewind();
  /// Call when the shader has changed.
  void closeFiles() { feed_.reset(); }

 private:
  void feedLiveChannels(const CompiledShader& shader, AudioView audio);

  FrameInput last_;
  std::optional<LocalDate> startDate_;  // Of the first frame or sound since a rewind.
  std::int64_t framesSinceRewind_ = 0;
  Mouse mouse_;
  std::optional<Point> pointer_;
  bool isPointerDown_ = false;
  Keyboard keyboard_;
  std::optional<OfflineMedia> feed_;
  std::int64_t framesFed_ = 0;
  Analyser analyser_;
};

}  // namespace mainimage
