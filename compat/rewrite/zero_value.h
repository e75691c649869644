#pragma once

#include <string>

#include "compat/glsl/program.h"

namespace mainimage::glsl {

/// A constant of that type with every component 0: "_tHit(0.0, vec2[2](vec2(0), vec2(0)))".
/// Empty for a type that has none: void, a sampler, an array of unknown size.
[[nodiscard]] std::string zeroValue(const Program& program, const Type& type);

}  // namespace mainimage::glsl
