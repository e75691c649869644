#pragma once

#include "compat/translate/translate.h"

namespace mainimage {

/// Warns of what GLSL ES 3.00 forbids and a desktop driver lets pass, such as an int for a float.
/// It asks glslang, whose first call takes tens of milliseconds, so playing does without it.
[[nodiscard]] Diagnostics findUnportableCode(const Shader& shader, const Pass& pass,
                                             const TranslatedPass& translated);

}  // namespace mainimage
