#pragma once

#include "runtime/compare/experiment/experiment.h"

namespace mainimage::compare {

/// From best to worst.
enum class Agreement {
  Same,      // No pixel is wrong.
  Rounding,  // A few scattered ones are, where the last digits of the input decide.
  Noise,     // Many are, but only where those digits decide, and by no more than they do.
  Differs,
};

/// How well `drawn` agrees with `wanted`. To see what rounding does to it, the experiment draws the theory
/// again with its coordinates, its time and its hashes off by a hair.
[[nodiscard]] Agreement agreementOf(Experiment& experiment, const Theory& theory, const FrameSet& drawn,
                                    const FrameSet& wanted);

/// The share of wrong pixels at each moment that has any.
[[nodiscard]] std::map<std::size_t, double> wrongShares(const FrameSet& a, const FrameSet& b,
                                                        const Tolerance& tolerance);

}  // namespace mainimage::compare
