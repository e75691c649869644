#pragma once

#include <cstdint>

#include "compat/model/uniforms.h"
#include "runtime/input/date.h"
#include "runtime/input/keyboard.h"
#include "runtime/input/mouse.h"
#include "runtime/media/live_input.h"

namespace mainimage {

/// Everything that a frame depends on besides earlier frames. The same inputs give the same pixels.
struct FrameInput {
  std::int64_t frame = 0;
  double seconds = 0;
  double secondsSinceLastFrame = 1.0 / 60;
  double frameRate = 60;
  LocalDate date;
  MouseInput mouse;
  KeyboardInput keyboard;
  UniformValues uniforms;  // These override the shader's table.
  LiveInputs live;         // A source that is not here reads as unbound.
};

}  // namespace mainimage
