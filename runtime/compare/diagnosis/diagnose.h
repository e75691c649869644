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

}  // namespace mainimage::compare
