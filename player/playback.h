#pragma once

#include <chrono>

#include "runtime/frame_input.h"

namespace mainimage {

/// The site's clock: iTime, iTimeDelta, iFrame and iFrameRate, through pauses and rewinds.
/// It is told the time, so that tests can be its clock.
class Playback {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  explicit Playback(double startSeconds = 0) : seconds_(startSeconds) {}

  /// Fills in the times of a frame that is drawn at `now`, and counts it.
  FrameInput nextFrame(Moment now);

  [[nodiscard]] bool isPaused() const { return isPaused_; }
  void setPaused(bool isPaused);
  void rewind();

 private:
  double seconds_;
  std::int64_t frame_ = 0;
  bool isPaused_ = false;
  std::optional<Moment> lastFrame_;  // Nothing after a start, a rewind or a pause.
  double frameRate_ = 60;
  Moment rateSince_;
  int framesForRate_ = 0;
};

}  // namespace mainimage
