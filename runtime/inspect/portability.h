#pragma once

#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// What works only thanks to WebGL or to this GPU, and why the picture is black if it is. It reads the code,
/// and plays a few frames at `size`; docs/guides/checking.md lists the findings. Needs a current context of
/// `device`. Throws as compileShader does.
[[nodiscard]] Diagnostics inspectPortability(const gl::Device& device, const Shader& shader,
                                             CompileOptions options, Size size);

}  // namespace mainimage
