#include "player/session/playback_clock.h"

namespace mainimage {
namespace {

constexpr double kFrameRateIntervalSeconds = 0.5;

double secondsBetween(PlaybackClock::TimePoint from, PlaybackClock::TimePoint to) {
  return std::chrono::duration<double>(to - from).count();
}

}  // namespace

FrameInput PlaybackClock::nextFrame(TimePoint now) {
  FrameInput input{.frame = frame_++};
  if (lastFrame_) {
    input.secondsSinceLastFrame = secondsBetween(*lastFrame_, now) * speed_;
    seconds_ += input.secondsSinceLastFrame;
    ++framesForRate_;
  }
  const double interval = secondsBetween(rateSince_, now);
  if (!lastFrame_ || interval > kFrameRateIntervalSeconds) {
    if (lastFrame_) frameRate_ = framesForRate_ / interval;
    rateSince_ = now;
    framesForRate_ = 0;
  }
  if (!isPaused_) lastFrame_ = now;
  input.seconds = seconds_;
  input.frameRate = frameRate_;
  return input;
}

void PlaybackClock::setPaused(bool isPaused) {
  isPaused_ = isPaused;
  lastFrame_.reset();
}

void PlaybackClock::rewind() {
  seek(0);
  frame_ = 0;
}

void PlaybackClock::seek(double seconds) {
  seconds_ = seconds;
  lastFrame_.reset();
}

void PlaybackClock::step() {
  setPaused(true);
  seconds_ += FrameInput().secondsSinceLastFrame;
}

}  // namespace mainimage
