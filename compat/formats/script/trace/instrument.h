// Rewrites JavaScript so that its arithmetic calls trace.js.
//
// a * 2 < b   ->   $trace.compare("<", $trace.calculate("*", a, 2), b)
//
// It works on tokens, and leaves alone what it does not understand. That can only lose a formula, which shows
// when the formulas are compared with a real run.
#pragma once

#include <string>
#include <string_view>

namespace mainimage {

enum class Tracing {
  Arithmetic,  // Comparisons use the values of one arbitrary frame. This is for our own libraries.
  Everything   // Both outcomes of a comparison are followed, and counters are recognised.
};

/// Throws InputError if brackets are nested too deeply.
[[nodiscard]] std::string instrumentScript(std::string_view script, Tracing tracing);

}  // namespace mainimage
