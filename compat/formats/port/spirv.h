// glslang, on the whole fragment shaders that ports write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"

namespace mainimage::porting {

/// What glslangValidator would say first of the text, under its own #version.
[[nodiscard]] std::optional<Diagnostic> firstErrorIn(const std::string& fragment);

/// For OpenGL, with names and unoptimised. Throws ShaderError.
[[nodiscard]] std::vector<std::uint32_t> spirvOfFragment(const std::string& fragment);

}  // namespace mainimage::porting
