#include "runtime/input/scripted_input.h"

#include <algorithm>
#include <cmath>

namespace mainimage {

std::int64_t ScriptedInput::prerollFrames() const {
  return replay ? 0 : std::llround(std::clamp(startSeconds, 0.0, prerollSeconds) * framesPerSecond);
}

std::int64_t ScriptedInput::earliestFrame(bool hasFeedback) const {
  // The smoothed audio spectrum decays to 80% each frame, so older frames have no visible effect.
  constexpr std::int64_t kSmoothingFrames = 100;
  return -(hasFeedback ? prerollFrames() : std::min(prerollFrames(), kSmoothingFrames));
}

FrameInput ScriptedInput::at(std::int64_t frame, double fraction) const {
  if (replay) {
    FrameInput input = replay->frames.at(frame).input;
    input.seconds = secondsAt(frame, fraction);
    for (const auto& [name, value] : uniforms) input.uniforms[name] = value;
    return input;
  }
  return {.frame = prerollFrames() + frame,
          .seconds = secondsAt(frame, fraction),
          .secondsSinceLastFrame = 1 / framesPerSecond,
          .frameRate = framesPerSecond,
          .date = startDate + LocalDate::duration((static_cast<double>(frame) + fraction) / framesPerSecond),
          .mouse = mouse,
          .uniforms = uniforms};
}

double ScriptedInput::secondsAt(std::int64_t frame, double fraction) const {
  if (replay) {
    const FrameInput& input = replay->frames.at(frame).input;
    return input.seconds + input.secondsSinceLastFrame * fraction;
  }
  const auto duration = [&](std::int64_t frames) {
    return (static_cast<double>(frames) + fraction) / framesPerSecond;
  };
  // Times are counted from the pre-roll's beginning, so they are bit-identical to those of a run that starts
  // there. If `startSeconds` falls between two frames of that run, frames from 0 on count from it instead.
  const double beginning = std::max(startSeconds - prerollSeconds, 0.0);
  const bool isAligned = beginning + static_cast<double>(prerollFrames()) / framesPerSecond == startSeconds;
  return frame < 0 || isAligned ? beginning + duration(prerollFrames() + frame)
                                : startSeconds + duration(frame);
}

}  // namespace mainimage
