#pragma once

#include <optional>
#include <string>

#include "compat/glsl/emit/parsed_stage.h"
#include "compat/model/shader.h"

namespace mainimage {

/// The function `vec4 mi_shade(vec4 fragCoord)` for a whole fragment shader. It runs the vertex shader
/// at the quad's four corners and interpolates as a rasteriser would, so a compute shader can do it too.
[[nodiscard]] std::string hostedShadeFunction(const Host& host, const ParsedStage& fragment,
                                              const std::optional<ParsedStage>& vertex);

}  // namespace mainimage
