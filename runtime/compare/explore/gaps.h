#pragma once

#include <vector>

#include "runtime/compare/explore/explore.h"

namespace mainimage::compare {

/// Returns what the exploration could not look at, so that finding no difference proves nothing: a uniform
/// that could not be varied, and code that other inputs may reach and that the other side does not have.
[[nodiscard]] std::vector<Cause> findGaps(const InputSpace& space, ExploredSide original, ExploredSide port);

}  // namespace mainimage::compare
