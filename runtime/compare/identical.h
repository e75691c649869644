#pragma once

#include "runtime/render/compiled_shader.h"

namespace mainimage::compare {

/// Returns whether the port has the original's code, apart from comments and layout, with the same uniforms,
/// channels and host. It then draws the same under any input. Throws ShaderError if the port has errors.
[[nodiscard]] bool isIdentical(const CompiledShader& original, const Shader& port, const DiskCache& cache);

}  // namespace mainimage::compare
