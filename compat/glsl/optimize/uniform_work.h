// Finds the work that is the same for all pixels. It follows the code from the entry point into every call,
// and tracks which variables hold such a value.
#pragma once

#include <map>
#include <vector>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/optimize/uniform_terms.h"

namespace mainimage::glsl {

/// A function, as it is reached through one chain of calls from the entry point.
struct CallContext {
  int function = kNone;
  std::map<int, int> terms;    // Maps each expression that is worth precomputing to its term.
  std::map<int, int> callees;  // Maps each call to its context, which comes later in the list.
};

struct UniformWork {
  std::vector<CallContext> contexts;  // The first is the entry point's.
  double share = 0;                   // This estimates how much of a pixel's work is in these terms.
};

/// The result is empty for a program that is too large to follow.
[[nodiscard]] UniformWork findUniformWork(const Program& program, const Ranges& ranges, int entry,
                                          UniformTerms& terms);

}  // namespace mainimage::glsl
