#include "player/playback.h"

namespace mainimage {
namespace {

constexpr double kSecondsPerRate = 0.5;

double secondsBetween(Playback::Moment from, Playback::Moment to) {
  return std::chrono::duration<double>(to - from).count();
}

}  // namespace

FrameInput Playback::nextFrame(Moment now) {
  FrameInput input{.frame = frame_++};
  if (lastFrame_) {
    input.secondsSinceLastFrame = secondsBetween(*lastFrame_, now) * speed_;
    seconds_ += input.secondsSinceLastFrame;
    ++framesForRate_;
  }
  const double counted = secondsBetween(rateSince_, now);
  if (!lastFrame_ || counted > kSecondsPerRate) {
    if (lastFrame_) frameRate_ = framesForRate_ / counted;
    rateSince_ = now;
    framesForRate_ = 0;
  }
  if (!isPaused_) lastFrame_ = now;
  input.seconds = seconds_;
  input.frameRate = frameRate_;
  return input;
}

void Playback::setPaused(bool isPaused) {
  isPaused_ = isPaused;
  lastFrame_.reset();
}

void Playback::rewind() {
  seek(0);
  frame_ = 0;
}

void Playback::seek(double seconds) {
  seconds_ = seconds;
  lastFrame_.reset();
}

void Playback::step() {
  setPaused(true);
  seconds_ += FrameInput().secondsSinceLastFrame;
}

}  // namespace mainimage
