// Finds the unbound channels and unset uniforms that a shader reads, which are silently 0.
// Inputs that are only declared, or that the driver finds to be in dead code, are left out.
#pragma once

#include "runtime/input/frame_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Returns "unbound-channel" and "unset-uniform" warnings. `chosen` has the values that the user gave. With
/// `input`, a channel whose file is missing or whose live source is not in `input` is reported too.
[[nodiscard]] Diagnostics findUnfedInputs(const CompiledShader& compiled, const UniformValues& chosen = {},
                                          const FrameInput* input = nullptr);

}  // namespace mainimage
