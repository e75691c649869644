#pragma once

#include "compat/glsl/analysis/hazard.h"

namespace mainimage::glsl {

/// Names that other compilers have taken, globals that start from no constant, and low precisions.
[[nodiscard]] Hazards findDeclarationHazards(const Program& program);

}  // namespace mainimage::glsl
