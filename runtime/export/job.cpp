#include "runtime/export/job.h"

#include <algorithm>

#include "runtime/media/audio/samples.h"

namespace mainimage {

double CrossFade::weightAt(double frame) const {
  if (frame < 0 || frame >= static_cast<double>(frames)) return 0;
  const double left = 1 - frame / static_cast<double>(frames);
  return left * left * (3 - 2 * left);
}

bool Job::isResizedInReplay() const {
  const auto isResized = [&](const RecordedFrame& frame) { return frame.size != recordedSize; };
  return input.replay && std::ranges::any_of(input.replay->frames, isResized);
}

Subframe Job::subframeOf(std::int64_t frame, int blurSample) const {
  const double exposed = shutter * blurSample / blurSamples;
  if (replayTimeline.empty()) return {frame, exposed};
  constexpr double kRounding = 1e-6;  // Recorded dates are no more exact than this.
  const double seconds = static_cast<double>(frame) / frameRate();
  const auto next = std::upper_bound(replayTimeline.begin(), replayTimeline.end() - 1, seconds + kRounding);
  const double since = seconds + exposed / frameRate() - next[-1];
  return {next - replayTimeline.begin() - 1, since < kRounding ? 0 : since / (*next - next[-1])};
}

RecordedFrame Job::drawnFrame(Subframe at) const {
  RecordedFrame unscaled = input.replay ? input.replay->frames.at(at.frame) : RecordedFrame{size};
  unscaled.input = input.at(at.frame, at.fraction);
  const Size from = input.replay ? recordedSize : size;
  return unscaled.scaled(1.0 * drawnSize().width / from.width, 1.0 * drawnSize().height / from.height);
}

std::int64_t Job::sampleOf(std::int64_t frame) const {
  return sampleAt(static_cast<double>(frame) / frameRate());
}

}  // namespace mainimage
