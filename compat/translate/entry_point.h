#pragma once

#include <string>
#include <vector>

#include "compat/glsl/program.h"
#include "compat/shader.h"

namespace mainimage {

/// The author's function that draws a pass. Throws glsl::CodeError if there is none.
[[nodiscard]] int findEntryPoint(const glsl::Program& program, PassKind kind);

/// The function `vec4 mi_shade(vec4 fragCoord)`, which calls `initializers` and then the entry point.
[[nodiscard]] std::string shadeFunction(const glsl::Function& entry, PassKind kind,
                                        const std::vector<std::string>& initializers);

}  // namespace mainimage
