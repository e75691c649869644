#pragma once

#include <string>
#include <string_view>

namespace mainimage {

/// Defines, in GLSL ES 3.00, the built-in functions of desktop GLSL 4 that the code calls and does not define
/// itself. `code` must have no comments.
[[nodiscard]] std::string desktopFunctionsFor(std::string_view code);

}  // namespace mainimage
