// The arithmetic that gives a buffer's width or height, in ISF's notation: "floor($WIDTH * $quality)".
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mainimage {

/// Returns the value of `$name`, or nothing for an unknown name. WIDTH and HEIGHT are the window's size, and
/// other names are uniforms.
using SizeVariables = std::function<std::optional<double>(std::string_view name)>;

/// Returns the formula's value in whole pixels: rounded down, and at least 1, also after a division by 0.
/// Throws InputError for a malformed formula or an unknown name.
[[nodiscard]] int evaluateSize(std::string_view formula, const SizeVariables& variables);

/// Replaces each `$name` but $WIDTH and $HEIGHT by the text that `replacement` gives for the name.
[[nodiscard]] std::string replaceSizeUniforms(
    std::string_view formula, const std::function<std::string(std::string_view)>& replacement);

}  // namespace mainimage
