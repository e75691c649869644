// Why pictures that agree may still prove nothing.
#pragma once

#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// A loop that this driver has cut short, on that side. `name` is "original" or "port".
[[nodiscard]] std::optional<Cause> findCutLoop(const Scenario& scenario, const Side& side, const char* name);

/// A blank original, a missing file, a buffer whose difference has not yet reached the picture.
[[nodiscard]] std::vector<Cause> doubtsAboutMatch(const Scenario& scenario, const Observation& seen,
                                                  const CompiledShader& original);

}  // namespace mainimage::compare
