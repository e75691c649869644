#pragma once

#include "compat/portability/suspect.h"

namespace mainimage::glsl {

/// Operations whose result GLSL may leave undefined, in the code that `entry` can lead to.
[[nodiscard]] Suspects suspectOperations(const Program& program, int entry);

}  // namespace mainimage::glsl
