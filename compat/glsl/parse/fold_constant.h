#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// Sets isConstant, value and isUndefinedFold from the operands', folding as WebGL does.
/// Array sizes need the values, and so does finding the constants that GLSL leaves undefined.
/// Matrix arithmetic and a few built-ins stay constants without a value.
void evaluate(const Program& program, Expression& expression);

}  // namespace mainimage::glsl
