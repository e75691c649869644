#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/program.h"
#include "compat/model/shader.h"

namespace mainimage {

/// The site once called mainImage after the author's code, so a macro of that name could stand in for
/// the function. This goes after code that has no entry point.
constexpr std::string_view kOldFooter = R"(
#ifdef mainImage
void main() { vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); gl_FragColor = color; }
#endif
)";

/// How today's entry point of such a pass is declared.
[[nodiscard]] const char* entrySignature(PassKind kind);

/// The author's function that draws a pass, in today's form or an older one; or glsl::kNone.
[[nodiscard]] int findEntryPoint(const glsl::Program& program, PassKind kind);

/// The function `vec4 mi_shade(vec4 fragCoord)`, which calls `initializers` and then the entry point.
[[nodiscard]] std::string shadeFunction(const glsl::Function& entry, PassKind kind,
                                        const std::vector<std::string>& initializers);

/// The function `vec4 mi_shade(vec4 fragCoord)` for a whole fragment shader. It runs the vertex shader
/// at the quad's four corners and interpolates as a rasteriser would, so a compute shader can do it too.
[[nodiscard]] std::string hostedShadeFunction(const Host& host, const ParsedStage& fragment,
                                              const std::optional<ParsedStage>& vertex);

}  // namespace mainimage
