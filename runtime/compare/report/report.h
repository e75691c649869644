// Formats a Comparison as text, as JSON and as an HTML page.
#pragma once

#include <string>

#include "compat/base/json.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// Returns a one-line summary of the verdict.
[[nodiscard]] std::string summaryOf(const Comparison& comparison);
[[nodiscard]] std::string describe(const FirstDifference& first);

/// Returns the verdict, the first difference and the causes as lines that are safe to print on a terminal.
[[nodiscard]] std::string describe(const Comparison& comparison);

[[nodiscard]] Json toJson(const Comparison& comparison);

/// Returns a self-contained HTML page. The names label the two sides.
[[nodiscard]] std::string reportPage(const Comparison& comparison, const std::string& originalName,
                                     const std::string& portName);

}  // namespace mainimage::compare
