#pragma once

#include <chrono>

#include "runtime/input/frame_input.h"

namespace mainimage {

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
