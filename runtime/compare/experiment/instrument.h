// mod(a, b); atan(y, x); m * v   ->   mi_mod(1, a, b); mi_atan(1, y, x); mi_turn(1, m) * v
//
// Gives a pass a switch for each of the Mistakes, and one for drawing a sample of its pixels.
#pragma once

#include <set>

#include "compat/glsl/emit/translate.h"
#include "runtime/compare/experiment/mistakes.h"

namespace mainimage::compare {

/// For each construct, where its sites are in the author's code.
using Sites = std::array<std::vector<Location>, kConstructCount>;

struct InstrumentedPass {
  TranslatedPass translated;
  Sites sites;
  std::set<float> hashFactors;
};

[[nodiscard]] InstrumentedPass instrument(const Shader& shader, const Pass& pass);

/// Sets the switches. With a `stride` above 2, each square of 2x2 pixels shows the one that is that many
/// pixels from the last, so a corner of the target holds a sample of the whole, with right derivatives.
void setSwitches(UniformValues& uniforms, const Mistakes& mistakes, int stride);

}  // namespace mainimage::compare
