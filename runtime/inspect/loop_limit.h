// llvmpipe ends every loop without a word once a pixel has taken 65,535 turns, in all its loops together.
#pragma once

#include <optional>
#include <span>

#include "runtime/input/frame_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

struct LoopCut {
  std::size_t pass = 0;   // Into Shader::passes.
  std::size_t frame = 0;  // Into the inputs.
  int x = 0;              // The first such pixel, from the bottom left.
  int y = 0;
  Diagnostic diagnostic;  // A "loop-limit" warning, at the loop that takes the most turns there.
};

/// Plays `frames` from the start, and finds the first pass that the limit cuts short. Draws nothing on
/// other drivers, nor for a shader whose loops are plainly too short. Pixels that discard are not seen.
/// Needs a current context of `device`. Throws as compileShader does; `options.translator` is ignored.
[[nodiscard]] std::optional<LoopCut> findLoopCut(const gl::Device& device, const Shader& shader,
                                                 CompileOptions options, Size size,
                                                 std::span<const FrameInput> frames);

}  // namespace mainimage
