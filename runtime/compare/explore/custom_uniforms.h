#pragma once

#include <vector>

#include "runtime/compare/explore/input_space.h"
#include "runtime/compare/explore/thresholds.h"

namespace mainimage::compare {

/// Pairs the original's custom uniforms with the port's, and chooses values across their ranges. A uniform
/// that only the port has is a setting of the port, and keeps its value.
void addCustomUniforms(InputSpace& space, const CompiledShader& original, const CompiledShader& port,
                       const std::vector<Threshold>& thresholds);

}  // namespace mainimage::compare
