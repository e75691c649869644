#include "runtime/input/scripted_input.h"

#include <algorithm>
#include <cmath>

namespace mainimage {
namespace {

/// Returns the input at `fraction` of the way to the next frame. Only what moves smoothly is interpolated.
FrameInput inputBetween(const Recording& recording, std::int64_t frame, double fraction) {
  FrameInput input = recording.frames.at(frame).input;
  if (fraction == 0) return input;
  if (frame + 1 == std::ssize(recording.frames)) {
    input.seconds += input.secondsSinceLastFrame * fraction;
    return input;
  }
  const FrameInput& next = recording.frames[frame + 1].input;
  const auto approach = [&](auto& value, auto target) {
    value += (target - value) * std::min(fraction, 1.0);
  };
  // During a pause, and across a jump in time, the step differs from iTimeDelta.
  if (const double step = next.seconds - input.seconds;
      std::abs(step - next.secondsSinceLastFrame) <= 0.1 * std::abs(step)) {
    input.seconds += step * fraction;
    approach(input.date, next.date);
  }
  if (input.mouse.iMouse[2] > 0 && input.mouse.iMouse[2] == next.mouse.iMouse[2]) {
    for (const int axis : {0, 1}) approach(input.mouse.iMouse[axis], next.mouse.iMouse[axis]);
  }
  if (input.mouse.hasHovered) {
    approach(input.mouse.hover.x, next.mouse.hover.x);
    approach(input.mouse.hover.y, next.mouse.hover.y);
  }
  return input;
}

}  // namespace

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
    FrameInput input = inputBetween(*replay, frame, fraction);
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
  if (replay) return inputBetween(*replay, frame, fraction).seconds;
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
