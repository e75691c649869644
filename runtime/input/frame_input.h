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
  UniformValues uniforms;  // These override the values in Shader::uniforms.
  LiveInputs live;         // A source that is not here reads as unbound.
};

/// The source of FrameInputs for the player, the kiosk and the library. It collects events between frames.
/// ScriptedInput is its offline counterpart.
struct InteractiveInput {
  Mouse mouse;
  Keyboard keyboard;
  UniformValues uniforms;

  /// Call this once a frame. It completes `input`, whose frame number and times the caller's clock has set.
  [[nodiscard]] FrameInput nextFrame(
      FrameInput input, std::chrono::system_clock::time_point date = std::chrono::system_clock::now()) {
    input.date = localDateOf(date);
    input.mouse = mouse.nextFrame();
    input.keyboard = keyboard.nextFrame();
    input.uniforms = uniforms;
    return input;
  }
};

}  // namespace mainimage
