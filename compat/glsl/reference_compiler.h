// Checks a pass with glslang. Its first call takes tens of milliseconds, so playback does not use it.
#pragma once

#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// Warns about code that GLSL ES 3.00 forbids but a desktop driver accepts, such as an int used as a float.
[[nodiscard]] Diagnostics findUnportableCode(const Shader& shader, const Pass& pass,
                                             const TranslatedPass& translated);

/// Compiles a hosted pass without our rewrites, in the version that it states or else in each that its host
/// may assume. Returns "host-refuses" errors, and none for a Shadertoy or Unity pass. Throws ShaderError for
/// code that we cannot parse either.
[[nodiscard]] Diagnostics compileAsWritten(const Shader& shader, const Pass& pass);

/// Compiles a whole fragment shader under its own #version. Returns no messages if glslang accepts it.
[[nodiscard]] std::vector<CompilerMessage> checkFragmentShader(const std::string& text);

}  // namespace mainimage
