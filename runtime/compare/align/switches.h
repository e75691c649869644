// A directive such as `#define QUALITY 2` or `#if 0` switches whole blocks of code. The preprocessed code
// shows only those blocks, so the directives themselves are compared here.
#pragma once

#include <vector>

#include "runtime/compare/align/stage_diff.h"

namespace mainimage::compare::align {

/// Returns changes to whole lines, for the conditions that differ and for the macros that conditions test.
[[nodiscard]] std::vector<Change> diffSwitches(const glsl::PreprocessorTrace& original,
                                               const glsl::PreprocessorTrace& port);

}  // namespace mainimage::compare::align
