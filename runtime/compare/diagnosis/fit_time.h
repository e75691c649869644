#pragma once

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {

/// The scales or offsets that people write, which take a twentieth of the work of a fit.
[[nodiscard]] Hypotheses roundTimes(const Scorer& scorer);

/// Looks for the offset or the scale of time that, added to the theory in focus, comes nearest. Gives that
/// number rounded to ever more digits, for the search to test.
[[nodiscard]] Hypotheses fitTime(Scorer& scorer, const Theory& theory);

}  // namespace mainimage::compare
