#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "player/devices/live_media.h"
#include "player/session/playback_clock.h"
#include "runtime/input/interactive_input.h"
#include "runtime/input/recording.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// One shader as it plays: its buffers, clock, mouse, keys and uniforms. It knows no window.
class PlaybackSession {
 public:
  /// `live` plays its sound and feeds its live channels, and must outlive it.
  PlaybackSession(std::shared_ptr<const CompiledShader> shader, LiveMedia& live, Size size,
                  double startSeconds = 0, UniformValues uniforms = {});

  /// Draws a frame, unless paused with nothing new. Returns whether it did; lastFrame() describes it.
  bool advance(PlaybackClock::TimePoint now);
  /// Whether the picture has changed since the last call.
  bool takeChange() { return std::exchange(hasChanged_, false); }
  /// How long the caller may sleep if no event comes; nothing means for ever.
  [[nodiscard]] std::optional<std::chrono::milliseconds> timeout() const;

  void setPaused(bool isPaused);
  void setSpeed(double speed) { clock_.setSpeed(speed); }
  void step();
  void seek(double seconds);
  void rewind();
  /// Rewinds, and forgets even the pixels that a discard would let through.
  void startAfresh();
  void resize(Size size);

  /// Goes on with edited code, keeping the time, the buffers and the uniforms that still fit.
  void replace(std::shared_ptr<const CompiledShader> shader);
  /// Goes on with another build of the same code, which takes no frame.
  void rebuild(std::shared_ptr<const CompiledShader> shader);

  [[nodiscard]] Mouse& mouse() { return input_.mouse; }
  void setKey(int keyCode, bool isDown);
  [[nodiscard]] const UniformValues& uniforms() const { return input_.uniforms; }
  void setUniforms(UniformValues uniforms);

  [[nodiscard]] const CompiledShader& shader() const { return *shader_; }
  [[nodiscard]] const PlaybackClock& playback() const { return clock_; }
  [[nodiscard]] const RecordedFrame& lastFrame() const { return lastFrame_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] bool isStill() const { return isStill_; }
  [[nodiscard]] bool readsKeys() const { return shader_->uses(ChannelKind::Keyboard); }
  [[nodiscard]] Renderer& renderer() { return *renderer_; }

 private:
  void redrawPicture();
  [[nodiscard]] bool isAskedForFrame() const {
    return wantsFrame_ || stepsWaiting_ > 0 || input_.mouse.hasPendingChange();
  }

  std::shared_ptr<const CompiledShader> shader_;
  LiveMedia& live_;
  std::optional<Renderer> renderer_;
  PlaybackClock clock_;
  InteractiveInput input_;
  // The renderer hears of sizes and rewinds only with a frame, so that a recording holds all that it saw.
  Size size_;
  bool rewinds_ = false;
  RecordedFrame lastFrame_;
  bool wantsFrame_ = true;  // Even if paused.
  int stepsWaiting_ = 0;
  bool isStill_ = false;
  bool hasChanged_ = false;
};

}  // namespace mainimage
