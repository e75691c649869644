// A Comparison for people, for programs and for a browser.
#pragma once

#include <string>

#include "compat/base/json.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// One sentence on the verdict.
[[nodiscard]] std::string summaryOf(const Comparison& comparison);
[[nodiscard]] std::string describe(const FirstDifference& first);

/// The verdict, the first difference and the causes, safe to print on a terminal. Ends with a newline.
[[nodiscard]] std::string describe(const Comparison& comparison);

[[nodiscard]] Json toJson(const Comparison& comparison);

/// One page that needs no other file. The names are those of the two sources.
[[nodiscard]] std::string reportPage(const Comparison& comparison, const std::string& originalName,
                                     const std::string& portName);

}  // namespace mainimage::compare
