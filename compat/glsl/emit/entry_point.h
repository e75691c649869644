#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/program.h"
#include "compat/model/shader.h"

namespace mainimage {

/// Shadertoy once called mainImage after the user's code, so a macro of that name could replace the function.
/// This is appended to code that has no entry point.
constexpr std::string_view kOldFooter = R"(
#ifdef mainImage
void main() { vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); gl_FragColor = color; }
#endif
)";

/// The signature that the entry point of such a pass should have.
[[nodiscard]] const char* entrySignature(PassKind kind);

/// Finds the function that draws a pass, in its current form or an older one. Returns glsl::kNone if there is
/// none.
[[nodiscard]] int findEntryPoint(const glsl::Program& program, PassKind kind);

/// Writes `vec4 mi_shade(vec4 fragCoord)`, which calls `initializers` and then the entry point.
[[nodiscard]] std::string shadeFunction(const glsl::Function& entry, PassKind kind,
                                        const std::vector<std::string>& initializers);

/// Writes mi_shade for a complete fragment shader. It runs the vertex shader at the quad's four corners and
/// interpolates as a rasteriser would, so that it also works in a compute shader.
[[nodiscard]] std::string hostedShadeFunction(const Host& host, const ParsedStage& fragment,
                                              const std::optional<ParsedStage>& vertex);

/// A script draws real triangles, so its passes have a real vertex stage. These write that stage's main(),
/// and mi_shade. Without a vertex shader, a pass fills its target.
[[nodiscard]] std::string scriptedVertexMain(const ParsedStage& fragment, const ParsedStage& vertex);
[[nodiscard]] std::string scriptedShadeFunction(const ParsedStage& fragment,
                                                const std::optional<ParsedStage>& vertex);

}  // namespace mainimage
