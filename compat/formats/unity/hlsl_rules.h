// Edits of preprocessed HLSL that make glslang follow Unity's compiler. They change the text of tokens, so
// that errors keep their lines.
#pragma once

#include "compat/glsl/parse/lexer.h"

namespace mainimage::unity {

/// fmod(-1.5, 1)   ->   fmod(mi_one * -1.5, 1)
/// float f(float x) {...} f(p.xy)   ->   f((float)(p.xy))
///
/// glslang folds the remainder of constants with the divisor's sign, and rounds their halves up. HLSL also
/// truncates a vector that is passed for a scalar, or a larger matrix, where glslang finds no overload.
void adaptToGlslang(glsl::Tokens& tokens);

}  // namespace mainimage::unity
