#pragma once

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/hypotheses/hypotheses.h"
#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

enum class Effort {
  NearExactSingles,  // Tries each fast hypothesis alone, and accepts only a nearly exact match.
  Singles,           // Tries each fast hypothesis alone.
  Stepwise,          // Also tries slow ones and time fits, and greedily extends the best.
  Pairs,             // Also tries every pair of fast ones, even if neither helps alone.
};

struct Explanation {
  Combination confirmed;  // This is empty if nothing was confirmed.
  Combination nearest;    // If nothing was confirmed, this may explain most of the difference.
};

/// Finds the fewest hypotheses that, added to `given`, improve the experiment's agreement with the expected
/// images. `without` is the baseline: the agreement with `given` alone.
[[nodiscard]] Explanation explain(Scorer& scorer, const Combination& given, Agreement without,
                                  const Hypotheses& hypotheses, Effort effort);

/// Decides whether the observed colour differences are mistakes, and returns only the verdict, the causes and
/// notes. `port` is null for a capture. Otherwise it must have run with WebGL's guarantees, or not depend on
/// them.
[[nodiscard]] Comparison diagnose(const Scenario& scenario, const Observation& observed, const Side& original,
                                  const Side* port, Deadline deadline);

/// Searches the code for the cause of a difference in the Sound pass, or in a buffer, which diagnose() does
/// not look at. `matches` tells whether a variant of the port is right. The result has only causes and notes.
[[nodiscard]] Comparison diagnoseCode(
    const Side& original, const Side& port, const std::set<std::string>& passes,
    const std::function<bool(const std::shared_ptr<const CompiledShader>&)>& matches, Deadline deadline);

/// Looks for a loop that the driver cut short on one side. `name` is "original" or "port".
[[nodiscard]] std::optional<Cause> findTruncatedLoop(const Scenario& scenario, const Side& side,
                                                     const char* name);

/// Looks for a channel of the original whose file is missing, or which nothing was bound to by accident.
[[nodiscard]] std::optional<Cause> findEmptyChannel(const CompiledShader& original);

/// Looks for a blank original, an empty channel, and a buffer whose difference has not reached the image yet.
[[nodiscard]] std::vector<Cause> findInconclusiveCauses(const Scenario& scenario, const Observation& observed,
                                                        const CompiledShader& original);

}  // namespace mainimage::compare
