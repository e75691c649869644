#include "runtime/input/scripted_input.h"

#include <algorithm>
#include <cmath>

namespace mainimage {

std::int64_t ScriptedInput::prerollFrames() const {
  return replay ? 0 : std::llround(std::clamp(startSeconds, 0.0, prerollSeconds) * framesPerSecond);
}

std::int64_t ScriptedInput::earliestFrame(bool hasFeedback) const {
  constexpr std::int64_t kSmoothingFrames = 100;  // A spectrum keeps 80% a frame, so nothing older shows.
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
  // Counting from the pre-roll's beginning gives, to the bit, the times of a run that starts there. That is
  // possible after the start too, unless the start lies between two of that run's frames.
  const double beginning = std::max(startSeconds - prerollSeconds, 0.0);
  const bool isAligned = beginning + static_cast<double>(prerollFrames()) / framesPerSecond == startSeconds;
  return frame < 0 || isAligned ? beginning + duration(prerollFrames() + frame)
                                : startSeconds + duration(frame);
}

}  // namespace mainimage
