// How a port would run in its own host, which is not mainimage.
#pragma once

#include <vector>

#include "compat/glsl/rewrite/guarantees.h"
#include "compat/model/shader.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// WebGL's for a dialect that runs only in a browser, and else none.
[[nodiscard]] glsl::Guarantees guaranteesOfHost(const Shader& shader);

/// Why the host would not take the port's text, which we may have mended or rewritten. Throws ShaderError.
[[nodiscard]] std::vector<Cause> refusalsOfHost(const Shader& port);

/// A lone file of code cannot say what its samplers read, so it gets the original's pictures and keyboard.
/// Returns whether it got any.
bool lendChannels(const Shader& original, Shader& port);

[[nodiscard]] Cause notCompiling(const Diagnostic& error);

}  // namespace mainimage::compare
