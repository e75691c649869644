// Finds what leans on WebGL's zeros: values that are read before they are written, and paths without a
// return. It follows each component through branches, loops and calls.
#pragma once

#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

struct UninitializedRead {
  int variable = kNone;    // A local, a global, an `out` parameter or a shader's output.
  int expression = kNone;  // Where it is read; kNone if only the host reads it, as the pixel's colour.
  bool isCertain = false;  // No path writes it first, and no condition guards the read.
};

struct UninitializedUses {
  std::vector<UninitializedRead> reads;  // One for each such variable, in the order of their declarations.
  std::vector<int> missingReturns;       // Functions with a result that can reach their closing brace.
};

enum class Strictness {
  /// For people. A value counts once it is computed with, not when it is only copied; a write through a
  /// changing index fills all that the index can reach; functions that never run are left out.
  Likely,
  /// For rewrites: it never misses. Any read counts, and so does an `out` parameter that a path leaves
  /// partly unwritten.
  Sound,
};

/// `isPicture` says that the colour which `entry` gives is shown, without its alpha, rather than kept.
[[nodiscard]] UninitializedUses findUninitializedUses(const Program& program, int entry, Strictness rigour,
                                                      bool isPicture = false);

}  // namespace mainimage::glsl
