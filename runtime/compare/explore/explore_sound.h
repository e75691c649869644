#pragma once

#include <optional>

#include "runtime/compare/explore/explore.h"

namespace mainimage::compare {

struct SoundFinding {
  FirstDifference difference;
  FrameInput input;  // Only its date and uniforms matter.
};

/// Compares the three minutes that Shadertoy plays, later times that the code tests, and short stretches
/// with other dates and uniforms. A slow pass is compared in evenly spread stretches. Both sides must have a
/// Sound pass. Adds the length that was compared to `evidence`.
[[nodiscard]] std::optional<SoundFinding> exploreSound(const InputSpace& space, ExploredSide original,
                                                       ExploredSide port, double effort, Evidence& evidence);

}  // namespace mainimage::compare
