#pragma once

#include <optional>
#include <string>

#include "compat/shader.h"
#include "compat/translate/hosted_stage.h"

namespace mainimage {

/// The function `vec4 mi_shade(vec4 fragCoord)` for a whole fragment shader. It runs the vertex shader
/// at the quad's four corners and interpolates as a rasteriser would, so a compute shader can do it too.
[[nodiscard]] std::string hostedShadeFunction(const Host& host, const HostedStage& fragment,
                                              const std::optional<HostedStage>& vertex);

}  // namespace mainimage
