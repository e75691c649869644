// Formats one cause, with its lines in the two shaders and its diff.
#pragma once

#include <string>

#include "compat/base/json.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// Returns indented lines that are safe to print on a terminal.
[[nodiscard]] std::string describe(const Cause& cause);

[[nodiscard]] Json toJson(const Cause& cause);

}  // namespace mainimage::compare
