#pragma once

#include "tools/compare/diagnosis/hypotheses/hypotheses.h"
#include "tools/compare/diagnosis/judge.h"

namespace mainimage::compare {

/// The scales or offsets that people write, which take a twentieth of the work of a fit.
[[nodiscard]] Hypotheses roundTimes(const Judge& judge);

/// Looks for the offset or the scale of time that, added to the theory in focus, comes nearest. Gives that
/// number rounded to ever more digits, for the search to test.
[[nodiscard]] Hypotheses fitTime(Judge& judge, const Theory& theory);

}  // namespace mainimage::compare
