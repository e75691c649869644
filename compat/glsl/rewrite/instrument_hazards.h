// pow(x, 2.)   ->   pow(mi_guard0((x)), 2.)
// float d;     ->   float d = 0.0 + float(mi_tries(7));
//
// One program then serves for every trial, and a uniform chooses among them.
#pragma once

#include <span>

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::glsl {

/// An ivec2: the suspects whose numbers are from x up to y, but not y, are on trial.
constexpr const char* kTestedHazardsUniform = "mi_tried";
/// A float that must be set to NaN. A constant one could be optimised away.
constexpr const char* kNanUniform = "mi_nan";

struct NumberedHazard {
  Hazard hazard;
  int number = 0;
};

/// Must come after the rewrites that give variables their zeros.
void instrumentHazards(const Program& program, int entry, std::span<const NumberedHazard> hazards,
                       Edits& edits);

}  // namespace mainimage::glsl
