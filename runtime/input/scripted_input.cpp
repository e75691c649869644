#include "runtime/input/scripted_input.h"

namespace mainimage {

FrameInput ScriptedInput::at(std::int64_t frame, double fraction) const {
  if (replay) {
    FrameInput input = replay->frames.at(frame).input;
    input.seconds += input.secondsSinceLastFrame * fraction;
    for (const auto& [name, value] : uniforms) input.uniforms[name] = value;
    return input;
  }
  const double elapsed = (static_cast<double>(frame) + fraction) / framesPerSecond;
  return {.frame = frame,
          .seconds = startSeconds + elapsed,
          .secondsSinceLastFrame = 1 / framesPerSecond,
          .frameRate = framesPerSecond,
          .date = startDate + LocalDate::duration(elapsed),
          .mouse = mouse,
          .uniforms = uniforms};
}

double ScriptedInput::secondsAt(std::int64_t frame) const {
  return replay ? replay->frames.at(frame).input.seconds
                : startSeconds + static_cast<double>(frame) / framesPerSecond;
}

}  // namespace mainimage
