#pragma once

#include <string>

#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/guarantees.h"

namespace mainimage::glsl {

/// A constant of that type with every component 0: "_tHit(0.0, vec2[2](vec2(0), vec2(0)))".
/// Empty for a type that has none: void, a sampler, an array of unknown size.
[[nodiscard]] std::string zeroValue(const Program& program, const Type& type,
                                    InitialValue unset = InitialValue::Zero);

/// Whether the variable is an array too long to be given a zeroValue, in a place that allows a loop.
[[nodiscard]] bool isZeroedByLoop(const Variable& variable);

/// Sets the variable to zero. Empty if its type has none.
[[nodiscard]] std::string zeroingStatement(const Program& program, const Variable& variable,
                                           InitialValue unset);

}  // namespace mainimage::glsl
