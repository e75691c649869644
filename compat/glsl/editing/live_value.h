#pragma once

#include <string>

#include "compat/glsl/editing/code_range.h"

namespace mainimage {

/// const float a = 1.5, b = 2. * a;   ->   float a = mi_live.x, b = 2. * a;
///
/// Replaces `range` by `expression`, which reads the vec4 kLiveUniform, so that the value can change without
/// a compile. Where GLSL needs a constant, as in #if or an array's size, this or compiling throws
/// ShaderError.
[[nodiscard]] Shader withLiveValue(Shader shader, const CodeRange& range, const std::string& expression);

}  // namespace mainimage
