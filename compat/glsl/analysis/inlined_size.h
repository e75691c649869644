// Drivers inline every call and give every variable room, so a few lines can ask them for terabytes, or
// overflow their stack. None of them sets a limit of its own, so we do.
#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// Throws CodeError if the function `entry`, with all that it calls, is past the limits once it is inlined.
void checkInlinedSize(const Program& program, int entry);

}  // namespace mainimage::glsl
