// Runs glslang on the fragment shaders that ports write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"

namespace mainimage::porting {

/// Returns the first error that glslangValidator would report, if there is one.
[[nodiscard]] std::optional<Diagnostic> firstErrorIn(const std::string& fragment);

/// Compiles to unoptimised SPIR-V for OpenGL, with names. Throws ShaderError.
[[nodiscard]] std::vector<std::uint32_t> spirvOfFragment(const std::string& fragment);

}  // namespace mainimage::porting
