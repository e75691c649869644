#pragma once

#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::porting {

/// const mat2 m = inverse(n);   ->   mat2 m = inverse(n);
///
/// GLSL makes that a constant, but glslang cannot work it out and refuses it. Whatever leans on such a value
/// is marked in `program` as no longer constant, so that later rewrites treat it that way.
void relaxConstants(glsl::Program& program, glsl::Edits& edits);

}  // namespace mainimage::porting
