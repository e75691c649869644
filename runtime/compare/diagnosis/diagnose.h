#pragma once

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

struct Diagnosis {
  Verdict verdict = Verdict::Match;
  std::vector<Cause> causes;
  Diagnostics notes;
};

/// Says what the differences between the colours of the two pictures come to. The port is null for a
/// capture, and otherwise ran with WebGL's guarantees or makes no use of them.
[[nodiscard]] Diagnosis diagnose(const Scenario& scenario, const Observation& seen, const Side& original,
                                 const Side* port, Deadline deadline);

}  // namespace mainimage::compare
