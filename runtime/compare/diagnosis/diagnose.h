#pragma once

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

struct Diagnosis {
  Verdict verdict = Verdict::Match;
  std::vector<Cause> causes;
  Diagnostics notes;
};

/// Decides whether the observed colour differences are mistakes, and finds their causes. `port` is null for a
/// capture. Otherwise it must have run with WebGL's guarantees, or not depend on them.
[[nodiscard]] Diagnosis diagnose(const Scenario& scenario, const Observation& observed, const Side& original,
                                 const Side* port, Deadline deadline);

/// Looks for a loop that the driver cut short on one side. `name` is "original" or "port".
[[nodiscard]] std::optional<Cause> findTruncatedLoop(const Scenario& scenario, const Side& side,
                                                     const char* name);

/// Looks for a blank original, a missing file, and a buffer whose difference has not reached the image yet.
[[nodiscard]] std::vector<Cause> findInconclusiveCauses(const Scenario& scenario, const Observation& observed,
                                                        const CompiledShader& original);

}  // namespace mainimage::compare
