#pragma once

#include <string>

#include "compat/formats/common/format.h"

namespace mainimage {

/// Whether the shader was taken out of a longer text, such as an article.
[[nodiscard]] bool isPartOfPage(const Shader& shader);

/// Returns files that hold just the program in `text` that `shader` was imported from, with its repairs. Text
/// that needed none is kept exactly. The file to open is named after `stem`.
[[nodiscard]] Port filesOfProgram(const std::string& text, const Shader& shader, const std::string& stem);

}  // namespace mainimage
