// pow(x, 2.)   ->   pow(mi_wrap0((x)), 2.)
// float d;     ->   float d = 0.0 + float(mi_tests(7));
//
// One program then serves for every test, and a uniform selects the hazards under test.
#pragma once

#include <span>

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::glsl {

/// This ivec2 selects the hazards with numbers from x up to, but not including, y.
constexpr const char* kTestedHazardsUniform = "mi_tested";
/// This float must be set to NaN, because a constant NaN could be optimised away.
constexpr const char* kNanUniform = "mi_nan";

struct NumberedHazard {
  Hazard hazard;
  int number = 0;
};

/// Must run after the rewrites that zero variables.
void instrumentHazards(const Program& program, int entry, std::span<const NumberedHazard> hazards,
                       Edits& edits);

}  // namespace mainimage::glsl
