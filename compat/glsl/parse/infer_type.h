#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// The type of an expression whose operands have theirs. It assumes valid code and judges none.
[[nodiscard]] Type inferType(const Program& program, const Expression& expression);

}  // namespace mainimage::glsl
