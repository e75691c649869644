// ISF's web library compiles GLSL ES 1.00, and older VJ software GLSL 1.20. This rewrites ES 3.00 for them.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::isf {

/// tanh(1.5f * x); i % n   ->   port_tanh(1.5 * x); port_mod(i, n)
///
/// Adds the definitions of those functions to `functions`. What ES 1.00 cannot express stays as it is.
void replaceLaterBuiltins(const glsl::Program& program, glsl::Edits& edits, std::set<std::string>& functions);

/// while (c) f();   ->   for (int port_i = 0; port_i < 1000000; port_i++) { if (!(c)) break; f(); }
///
/// WebGL 1 allows only loops that count between constants, and only their counters in an index. Returns the
/// first token that still breaks these rules, if any.
[[nodiscard]] std::optional<int> boundLoops(const glsl::Program& program, glsl::Edits& edits);

}  // namespace mainimage::isf
