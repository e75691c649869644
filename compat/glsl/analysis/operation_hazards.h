#pragma once

#include "compat/glsl/analysis/hazard.h"

namespace mainimage::glsl {

/// Operations whose result GLSL may leave undefined, in the code that `entry` can lead to.
[[nodiscard]] Hazards findOperationHazards(const Program& program, int entry);

}  // namespace mainimage::glsl
