// Shadertoy calls mainImage() from code that the author never sees, and a port with a main() of its own must
// spell that code out. To align with such a port, the original is rewritten in each of the usual shapes:
//
//   void mainImage(out vec4 o, vec2 p) { f(o, p); }
//   ->   ...; void main() { vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); ... }
//   ->   vec4 o; void main() { vec2 p = gl_FragCoord.xy; f(o, p); ... }
//   ->   vec4 o; void main() { f(o, gl_FragCoord.xy); ... }
//
// A port in Shadertoy's dialect may wrap the function too:
//
//   ->   void inner(out vec4 o, vec2 p) { f(o, p); } void mainImage(out vec4 o, vec2 p) { inner(o, p); }
#pragma once

#include <string>
#include <vector>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::compare::align {

/// Returns the stage in each shape for a port whose entry point has that name, or nothing if the stage's own
/// is not mainImage(). The added tokens have line 0, and the results have no trace.
[[nodiscard]] std::vector<ParsedStage> entryShapesOf(const ParsedStage& stage, PassKind kind,
                                                     const std::string& portEntry);

}  // namespace mainimage::compare::align
