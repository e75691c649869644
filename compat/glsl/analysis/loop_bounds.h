#pragma once

#include "compat/glsl/analysis/ranges.h"

namespace mainimage::glsl {

/// A bound on the turns that all loops together take in one call of `entry`; it may be kUnbounded. It
/// counts both sides of each branch, as neighbouring pixels that run in step go through both.
[[nodiscard]] double maxTotalIterations(const Program& program, const Ranges& ranges, int entry);

}  // namespace mainimage::glsl
