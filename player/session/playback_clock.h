#pragma once

#include <algorithm>
#include <chrono>

#include "runtime/input/frame_input.h"

namespace mainimage {

/// The site's clock: iTime, iTimeDelta, iFrame and iFrameRate, through pauses and rewinds.
/// It is told the time, so that tests can be its clock.
class PlaybackClock {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit PlaybackClock(double startSeconds = 0) : seconds_(startSeconds) {}

  /// Fills in the times of a frame that is drawn at `now`, and counts it.
  FrameInput nextFrame(TimePoint now);

  [[nodiscard]] bool isPaused() const { return isPaused_; }
  void setPaused(bool isPaused);
  void rewind();
  /// Moves iTime alone: iFrame and the buffers go on.
  void seek(double seconds);
  /// Pauses, a sixtieth of a second later.
  void step();

  [[nodiscard]] double speed() const { return speed_; }
  void setSpeed(double speed) { speed_ = std::clamp(speed, 1.0 / 64, 64.0); }
  /// iTime of the last frame, or where a jump has led.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  double seconds_;
  std::int64_t frame_ = 0;
  bool isPaused_ = false;
  double speed_ = 1;
  std::optional<TimePoint> lastFrame_;  // Nothing after a start, a jump or a pause.
  double frameRate_ = 60;
  TimePoint rateSince_;
  int framesForRate_ = 0;
};

}  // namespace mainimage
