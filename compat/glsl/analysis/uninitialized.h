// Finds code that relies on WebGL's zero initialization: values that are read before they are written, and
// paths without a return. It follows each component through branches, loops and calls.
#pragma once

#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

struct UninitializedRead {
  int variable = kNone;    // A local, a global, an `out` parameter or a shader's output.
  int expression = kNone;  // Where it is read, or kNone if it is only read as the pixel's colour.
  bool isCertain = false;  // No path writes it first, and no condition guards the read.
};

struct UninitializedUses {
  std::vector<UninitializedRead> reads;  // There is one for each variable, in declaration order.
  std::vector<int> missingReturns;       // The non-void functions that can reach their closing brace.
};

enum class Strictness {
  /// Gives few false alarms, for messages. Computing with a value counts as a read, but copying it does not.
  /// A write through a dynamic index fills all that the index can reach. Unreachable functions are ignored.
  Likely,
  /// Misses nothing, for rewrites. Any read counts, and so does an `out` parameter that some path leaves
  /// partly unwritten.
  Sound,
};

/// With `isImagePass`, the colour that `entry` returns is displayed, so its alpha is not read.
[[nodiscard]] UninitializedUses findUninitializedUses(const Program& program, int entry,
                                                      Strictness strictness, bool isImagePass = false);

}  // namespace mainimage::glsl
