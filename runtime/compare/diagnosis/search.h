#pragma once

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {

enum class Effort {
  Glance,    // Each quick hypothesis alone, if it leaves next to nothing.
  Singles,   // Each quick hypothesis alone.
  Stepwise,  // Also the slow ones and fits of time, and adds to whichever comes nearest.
  Pairs,     // Also every pair of quick ones, of which neither need come nearer by itself.
};

struct Explanation {
  Theory confirmed;  // Empty if no test succeeded.
  Theory nearest;    // Then, one that took away most of the difference, if any did.
};

/// Finds the fewest hypotheses that, added to `given`, make the experiment agree with what is wanted, and
/// agree better than `without` them.
[[nodiscard]] Explanation explain(Scorer& scorer, const Theory& given, Agreement without,
                                  const Hypotheses& hypotheses, Effort effort);

}  // namespace mainimage::compare
