#pragma once

#include "compat/model/shader.h"
#include "runtime/gl/device.h"

namespace mainimage {

/// Lists every error of a pass whose translation has stopped at `first`, in the order of their lines. The
/// parser goes on after each error, and the driver checks the types in what remains. Needs a current context.
[[nodiscard]] Diagnostics findAllErrors(const gl::Device& device, const Shader& shader, const Pass& pass,
                                        const ShaderError& first);

}  // namespace mainimage
