// What glslang says of a pass. Its first call takes tens of milliseconds, so playing does without it.
#pragma once

#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// Warns of what GLSL ES 3.00 forbids and a desktop driver lets pass, such as an int for a float.
[[nodiscard]] Diagnostics findUnportableCode(const Shader& shader, const Pass& pass,
                                             const TranslatedPass& translated);

/// Compiles a hosted pass as written, with none of our rewrites, in the version that it states or else in
/// each that its host may assume. Returns "host-refuses" errors; none for a pass of the site or of Unity.
/// Throws ShaderError for code that we cannot parse either.
[[nodiscard]] Diagnostics compileAsWritten(const Shader& shader, const Pass& pass);

}  // namespace mainimage
