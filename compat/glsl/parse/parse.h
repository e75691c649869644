#pragma once

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// Parses preprocessed GLSL ES 3.00, resolving every name and typing every expression. It reports
/// syntax errors and unknown names, by throwing CodeError, and leaves the other rules to the driver.
///
/// The first `preludePieces` pieces form a scope around the author's globals, so an old shader may
/// declare a name that the site took only later.
[[nodiscard]] Program parse(Tokens tokens, int preludePieces = 0);

/// The value of a constant expression, such as follows #if. `tokens` has no End.
[[nodiscard]] int evaluateInteger(Tokens tokens, SourceLine place);

}  // namespace mainimage::glsl
