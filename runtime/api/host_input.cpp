#include "runtime/api/host_input.h"

namespace mainimage {
namespace {

constexpr double kUsualDelta = 1.0 / 60;

/// Silence comes before too short a stretch.
AudioWindow newestOf(AudioView audio) {
  AudioWindow window{};
  for (std::size_t age = 1; age <= std::min(audio.frames, window.size()); ++age) {
    const float* levels = audio.levels + 2 * (audio.frames - age);
    window[window.size() - age] = clipped(StereoSample{levels[0], levels[1]});
  }
  return window;
}

}  // namespace

void HostInput::setPointer(Point at, bool isDown) {
  if (std::exchange(pointer_, at) != at) mouse_.move(at);
  if (isDown && !isPointerDown_) mouse_.press(at);
  if (!isDown && isPointerDown_) mouse_.release();
  isPointerDown_ = isDown;
}

void HostInput::setKey(int keyCode, bool isDown) {
  if (keyCode < 0 || keyCode >= kKeyCount) return;  // The site's texture has no place for it either.
  return isDown ? keyboard_.press(keyCode) : keyboard_.release(keyCode);
}

const FrameInput& HostInput::nextFrame(const CompiledShader& shader, const Moment& moment) {
  const bool goesOn = framesSinceRewind_ > 0 && moment.seconds >= last_.seconds;
  const double delta = moment.delta.value_or(goesOn ? moment.seconds - last_.seconds : kUsualDelta);
  last_.frame = moment.frame.value_or(framesSinceRewind_);
  last_.seconds = moment.seconds;
  last_.secondsSinceLastFrame = delta;
  if (delta > 0) last_.frameRate = 1 / delta;
  last_.date = localDateOf(moment.date.value_or(std::chrono::system_clock::now()));
  if (!startDate_) startDate_ = last_.date;
  last_.mouse = mouse_.nextFrame();
  last_.keyboard = keyboard_.nextFrame();
  ++framesSinceRewind_;
  feedLiveChannels(shader, moment.audio);
  return last_;
}

FrameInput HostInput::forSound() {
  if (!startDate_) startDate_ = localDateOf(std::chrono::system_clock::now());
  return {.date = *startDate_, .uniforms = last_.uniforms};
}

void HostInput::rewind() {
  framesSinceRewind_ = 0;
  startDate_.reset();
  // Spectra are smoothed from frame to frame, so the last run would show in the next.
  analyser_ = {};
  if (feed_) feed_->resetSmoothing();
}

void HostInput::feedLiveChannels(const CompiledShader& shader, AudioView audio) {
  if (!feed_) {
    feed_.emplace(shader, [this](std::int64_t) { return last_.seconds; });
    framesFed_ = 0;
  }
  last_.live = feed_->inputsOf(framesFed_++);
  if (audio.levels == nullptr) return;
  analyser_.update(newestOf(audio));
  for (auto& [source, frame] : last_.live) {
    if (isAudio(source.kind)) frame = {analyser_.texture(), last_.seconds};
  }
}

}  // namespace mainimage
