#include "runtime/api/host_input.h"

namespace mainimage {
namespace {

constexpr double kDefaultDelta = 1.0 / 60;

/// Returns the newest samples, preceded by silence if there are too few.
AudioWindow newestOf(AudioView audio) {
  AudioWindow window{};
  for (std::size_t age = 1; age <= std::min(audio.frames, window.size()); ++age) {
    const float* levels = audio.levels + 2 * (audio.frames - age);
    window[window.size() - age] = clipped(StereoSample{levels[0], levels[1]});
  }
  return window;
}

}  // namespace

const FrameInput& HostInput::nextFrame(const CompiledShader& shader, const Moment& moment) {
  const bool isContinuous = framesSinceRewind_ > 0 && moment.seconds >= last_.seconds;
  const double delta = moment.delta.value_or(isContinuous ? moment.seconds - last_.seconds : kDefaultDelta);
  last_ = events.nextFrame({moment.frame.value_or(framesSinceRewind_), moment.seconds, delta,
                            delta > 0 ? 1 / delta : last_.frameRate},
                           moment.date.value_or(std::chrono::system_clock::now()));
  if (!startDate_) startDate_ = last_.date;
  ++framesSinceRewind_;
  feedLiveChannels(shader, moment.audio);
  return last_;
}

FrameInput HostInput::forSound() {
  if (!startDate_) startDate_ = localDateOf(std::chrono::system_clock::now());
  return {.date = *startDate_, .uniforms = events.uniforms};
}

void HostInput::rewind() {
  framesSinceRewind_ = 0;
  startDate_.reset();
  // Spectra are smoothed from frame to frame, so the last run would show in the next.
  analyser_ = {};
  if (media_) media_->resetSmoothing();
}

void HostInput::feedLiveChannels(const CompiledShader& shader, AudioView audio) {
  if (!media_) {
    media_.emplace(shader, [this](std::int64_t) { return last_.seconds; });
    mediaFrame_ = 0;
  }
  last_.live = media_->inputsOf(mediaFrame_++);
  if (audio.levels == nullptr) return;
  analyser_.update(newestOf(audio));
  for (auto& [source, frame] : last_.live) {
    if (isAudio(source.kind)) frame = {analyser_.texture(), last_.seconds};
  }
}

}  // namespace mainimage
