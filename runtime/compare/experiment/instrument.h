// mod(a, b); atan(y, x); m * v   ->   mi_mod(1, a, b); mi_atan(1, y, x); mi_turn(1, m) * v
//
// Rewrites a pass so that uniforms can switch on each of the Mistakes, and sparse sampling.
#pragma once

#include <set>

#include "compat/glsl/emit/translate.h"
#include "runtime/compare/experiment/mistakes.h"

namespace mainimage::compare {

/// For each Construct, the places where it occurs in the author's code: its call sites.
using Sites = std::array<std::vector<Location>, kConstructCount>;

struct InstrumentedPass {
  TranslatedPass translated;
  Sites sites;
  std::set<float> hashFactors;
};

[[nodiscard]] InstrumentedPass instrument(const Shader& shader, const Pass& pass);

/// Sets the uniforms that switch mistakes on. With a `stride` above 2, neighbouring 2x2 quads shade pixels
/// that are `stride` apart, so a corner of the target holds a sample of the whole image, with correct
/// derivatives.
void setSwitches(UniformValues& uniforms, const Mistakes& mistakes, int stride);

}  // namespace mainimage::compare
