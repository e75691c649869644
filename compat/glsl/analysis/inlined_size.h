// Drivers inline every call and allocate every variable, so a few lines can make them ask for terabytes or
// overflow their stack. No driver sets a limit, so we do.
#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// Throws CodeError if the function `entry` exceeds the limits once all its calls are inlined.
void checkInlinedSize(const Program& program, int entry);

}  // namespace mainimage::glsl
