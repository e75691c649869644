// Why pictures that agree may still prove nothing.
#pragma once

#include "tools/compare/side_by_side.h"

namespace mainimage::compare {

/// A loop that this driver has cut short, on that side. `name` is "original" or "port".
[[nodiscard]] std::optional<Cause> findCutLoop(const Trial& trial, const Side& side, const char* name);

/// A blank original, a missing file, a buffer whose difference has not yet reached the picture.
[[nodiscard]] std::vector<Cause> doubtsAboutMatch(const Trial& trial, const Observation& seen,
                                                  const CompiledShader& original);

}  // namespace mainimage::compare
