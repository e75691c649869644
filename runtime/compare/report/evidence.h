// Prints what a comparison looked at, and the commands that show its difference.
#pragma once

#include <string>

#include "compat/base/json.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// Returns the evidence for a match, such as "61 of 63 branches, 412 frames", or "" if there was no
/// exploration.
[[nodiscard]] std::string summaryOfEvidence(const Comparison& comparison);

/// Returns indented lines with the commands, or else with the varied inputs and the code that never ran.
[[nodiscard]] std::string describeEvidence(const Comparison& comparison);

/// Adds the keys "evidence" and "render".
void addEvidence(Json& json, const Comparison& comparison);

}  // namespace mainimage::compare
