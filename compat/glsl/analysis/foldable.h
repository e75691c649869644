#pragma once

#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// For each expression, whether a driver may find it constant once it has inlined the calls and unrolled the
/// short loops. One call with a constant argument is enough to make a parameter foldable.
[[nodiscard]] std::vector<bool> findFoldableExpressions(const Program& program);

}  // namespace mainimage::glsl
