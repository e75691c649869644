// Finds the reasons why matching images may still prove nothing.
#pragma once

#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// Looks for a loop that the driver cut short on one side. `name` is "original" or "port".
[[nodiscard]] std::optional<Cause> findTruncatedLoop(const Scenario& scenario, const Side& side,
                                                     const char* name);

/// Looks for a blank original, a missing file, and a buffer whose difference has not reached the image yet.
[[nodiscard]] std::vector<Cause> findInconclusiveCauses(const Scenario& scenario, const Observation& observed,
                                                        const CompiledShader& original);

}  // namespace mainimage::compare
