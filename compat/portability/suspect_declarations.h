#pragma once

#include "compat/portability/suspect.h"

namespace mainimage::glsl {

/// Names that other compilers have taken, globals that start from no constant, and low precisions.
[[nodiscard]] Suspects suspectDeclarations(const Program& program);

}  // namespace mainimage::glsl
