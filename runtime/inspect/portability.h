#pragma once

#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Finds code that works only in WebGL or on this GPU, and explains a black image. It reads the code and
/// plays a few frames at `size`; docs/reference/findings.md lists the findings. Needs a current context of
/// `device`. Throws as compileShader does.
[[nodiscard]] Diagnostics inspectPortability(const gl::Device& device, const Shader& shader,
                                             CompileOptions options, Size size,
                                             const UniformValues& chosen = {});

}  // namespace mainimage
