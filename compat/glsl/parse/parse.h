#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// Parses preprocessed GLSL ES 3.00, resolving every name and typing every expression. It reports
/// syntax errors and unknown names, by throwing CodeError, and leaves the other rules to the driver.
///
/// The first `preludePieces` pieces form a scope around the author's globals, so an old shader may
/// declare a name that Shadertoy added later.
[[nodiscard]] Program parse(Tokens tokens, int preludePieces = 0);

/// Evaluates a constant expression, such as the one after #if. `tokens` has no End token.
[[nodiscard]] int evaluateInteger(Tokens tokens, SourceLine place);

}  // namespace mainimage::glsl
