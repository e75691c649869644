#pragma once

#include <algorithm>
#include <chrono>

#include "runtime/input/frame_input.h"

namespace mainimage {

/// Computes iTime, iTimeDelta, iFrame and iFrameRate as Shadertoy does, through pauses and rewinds.
/// The caller passes the time in, so that tests can control it.
class PlaybackClock {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit PlaybackClock(double startSeconds = 0) : seconds_(startSeconds) {}

  /// Fills in the times of a frame that is drawn at `now`, and counts it.
  FrameInput nextFrame(TimePoint now);

  void setNextFrameNumber(std::int64_t frame) { frame_ = frame; }

  [[nodiscard]] bool isPaused() const { return isPaused_; }
  void setPaused(bool isPaused);
  void rewind();
  /// Changes iTime but not iFrame.
  void seek(double seconds);
  /// Advances by a sixtieth of a second and pauses.
  void step();

  [[nodiscard]] double speed() const { return speed_; }
  void setSpeed(double speed) { speed_ = std::clamp(speed, 1.0 / 64, 64.0); }
  /// Returns iTime of the last frame, or the target of a seek since then.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  double seconds_;
  std::int64_t frame_ = 0;
  bool isPaused_ = false;
  double speed_ = 1;
  std::optional<TimePoint> lastFrame_;  // Empty at the start, and after a seek or a pause.
  double frameRate_ = 60;
  TimePoint rateSince_;
  int framesForRate_ = 0;
};

}  // namespace mainimage
