#pragma once

#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// Which of WebGL's guarantees change what the port draws. `guarded` is the port with all of them.
[[nodiscard]] std::vector<Cause> findReliance(const Scenario& scenario, const Side& inHost,
                                              const Side& guarded);

}  // namespace mainimage::compare
