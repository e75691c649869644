// Shadertoy calls mainImage() from code that the author never sees, and a port with a main() of its own must
// spell that code out. To align with such a port, the original is rewritten in each of the usual shapes:
//
//   void mainImage(out vec4 o, vec2 p) { f(o, p); }
//   ->   ...; void main() { vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); ... }
//   ->   vec4 o; void main() { vec2 p = gl_FragCoord.xy; f(o, p); ... }
//   ->   vec4 o; void main() { f(o, gl_FragCoord.xy); ... }
#pragma once

#include <vector>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::compare::align {

/// Returns the stage in each shape, or nothing if its entry point is not mainImage(). The added tokens have
/// line 0, and the results have no trace.
[[nodiscard]] std::vector<ParsedStage> shapesWithMain(const ParsedStage& stage, PassKind kind);

}  // namespace mainimage::compare::align
