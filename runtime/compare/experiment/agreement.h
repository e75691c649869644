#pragma once

#include "runtime/compare/experiment/experiment.h"

namespace mainimage::compare {

/// How well two renderings agree, from best to worst.
enum class Agreement {
  Same,      // No pixel is wrong.
  Rounding,  // A few scattered pixels are wrong, all of them sensitive to rounding.
  Noise,     // Many pixels are wrong, but only sensitive ones, and by no more than rounding can cause.
  Differs,
};

/// Returns how well `drawn` agrees with `expected`. To find the pixels that are sensitive to rounding, it
/// draws the combination again with slightly perturbed coordinates, time and hashes.
[[nodiscard]] Agreement agreementOf(Experiment& experiment, const Combination& combination,
                                    const FrameSet& drawn, const FrameSet& expected);

/// Returns the fraction of wrong pixels in each frame that has any.
[[nodiscard]] std::map<std::size_t, double> wrongFractions(const FrameSet& a, const FrameSet& b,
                                                           const Tolerance& tolerance);

}  // namespace mainimage::compare
