#pragma once

#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {

enum class Effort {
  NearExactSingles,  // Tries each fast hypothesis alone, and accepts only a nearly exact match.
  Singles,           // Tries each fast hypothesis alone.
  Stepwise,          // Also tries slow ones and time fits, and greedily extends the best.
  Pairs,             // Also tries every pair of fast ones, even if neither helps alone.
};

struct Explanation {
  Combination confirmed;  // This is empty if nothing was confirmed.
  Combination nearest;    // If so, this may hold a combination that removed most of the difference.
};

/// Finds the fewest hypotheses that, added to `given`, make the experiment agree with the expected images
/// better than `without`, its agreement without them.
[[nodiscard]] Explanation explain(Scorer& scorer, const Combination& given, Agreement without,
                                  const Hypotheses& hypotheses, Effort effort);

}  // namespace mainimage::compare
