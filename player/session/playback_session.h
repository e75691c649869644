#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "player/devices/live_media.h"
#include "player/session/playback_clock.h"
#include "runtime/input/frame_input.h"
#include "runtime/input/recording.h"
#include "runtime/input/scripted_input.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// The state of one shader while it plays: its buffers, clock, mouse, keys and uniforms. It needs no window.
class PlaybackSession {
 public:
  /// `live` plays its sound and feeds its live channels, and must outlive it.
  PlaybackSession(std::shared_ptr<const CompiledShader> shader, LiveMedia& live, Size size,
                  double startSeconds = 0, UniformValues uniforms = {}, std::optional<Slicing> slicing = {});

  /// Makes the first frame match what `render` draws at the script's start time. advance() first runs the
  /// feedback passes up to that time, without live media. A rewind cancels the pre-roll.
  void preroll(const ScriptedInput& script);

  /// Starts a frame unless it is paused with nothing new, or continues an unfinished one, until `deadline`.
  /// Returns whether a frame was finished. lastFrame() describes it.
  bool advance(PlaybackClock::TimePoint now,
               PlaybackClock::TimePoint deadline = PlaybackClock::TimePoint::max());
  /// Returns when the unfinished frame or the pre-roll was started, if there is one.
  [[nodiscard]] std::optional<PlaybackClock::TimePoint> drawingSince() const {
    return renderer_->isInFrame() || isPrerolling() ? std::optional(frameStart_) : std::nullopt;
  }
  [[nodiscard]] bool isPrerolling() const { return prerollFrame_ < 0; }
  /// Returns how much of that frame or pre-roll is done, from 0 to 1.
  [[nodiscard]] double progress() const;
  /// Returns whether the image has changed since the last call.
  bool takeChange() { return std::exchange(hasChanged_, false); }
  /// Returns how long the caller may sleep if no event comes. Empty means indefinitely.
  [[nodiscard]] std::optional<std::chrono::milliseconds> timeout() const;

  void setPaused(bool isPaused);
  void setSpeed(double speed) { clock_.setSpeed(speed); }
  void step();
  void seek(double seconds);
  void rewind();
  /// Rewinds, and also clears the old pixels that an Image pass with `discard` would let through.
  void restart();
  void resize(Size size);

  /// Continues with edited code, keeping the time, the buffers and the uniforms that still fit.
  void replace(std::shared_ptr<const CompiledShader> shader);
  /// Continues with another build of the same code, without advancing a frame.
  void rebuild(std::shared_ptr<const CompiledShader> shader);

  [[nodiscard]] Mouse& mouse() { return input_.mouse; }
  void setKey(int keyCode, bool isDown);
  [[nodiscard]] const UniformValues& uniforms() const { return input_.uniforms; }
  void setUniforms(UniformValues uniforms);

  [[nodiscard]] const CompiledShader& shader() const { return *shader_; }
  [[nodiscard]] const PlaybackClock& clock() const { return clock_; }
  [[nodiscard]] const RecordedFrame& lastFrame() const { return lastFrame_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] bool isStill() const { return isStill_; }
  [[nodiscard]] bool readsKeys() const { return shader_->uses(ChannelKind::Keyboard); }
  [[nodiscard]] Renderer& renderer() { return *renderer_; }

 private:
  /// Prepares lastFrame_ and passes_. Returns false if there is nothing to draw.
  bool startFrame(PlaybackClock::TimePoint now);
  [[nodiscard]] bool isFrameObsolete(PlaybackClock::TimePoint now) const;
  void cancelFrame();
  [[nodiscard]] bool isFrameRequested() const {
    return wantsFrame_ || pendingSteps_ > 0 || input_.mouse.hasPendingChange();
  }

  std::shared_ptr<const CompiledShader> shader_;
  LiveMedia& live_;
  std::optional<Slicing> slicing_;
  std::optional<Renderer> renderer_;
  PlaybackClock clock_;
  InteractiveInput input_;
  // Resizes and rewinds reach the renderer only as part of a frame, so that a recording contains them all.
  Size size_;
  bool rewinds_ = false;
  RecordedFrame lastFrame_;
  PlaybackClock::TimePoint frameStart_;
  Passes passes_ = Passes::All;
  ScriptedInput preroll_;
  std::int64_t prerollFrame_ = 0;  // This counts up to 0.
  bool wantsFrame_ = true;         // A frame is due even while paused.
  bool wantsRedraw_ = false;       // The last frame is due again, without advancing its buffers.
  int pendingSteps_ = 0;
  bool isStill_ = false;
  bool hasChanged_ = false;
};

}  // namespace mainimage
