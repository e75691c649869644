// The numbers in a traced frame. Each is a JSON number, or a string with a formula in trace.js's notation.
#pragma once

#include <string>
#include <vector>

#include "compat/base/json.h"
#include "compat/model/formula.h"

namespace mainimage {

[[nodiscard]] std::string postfixOf(const Json& number);

/// `width` is the quantity that stands for the image's width. The height's follows it. Throws InputError.
[[nodiscard]] Formula formulaOfTraced(const Json& number, Quantity width = Quantity::Width);
[[nodiscard]] std::vector<Formula> formulasOfTraced(const Json& numbers, Quantity width = Quantity::Width);

/// Returns the number that is `ifTrue` where the condition holds, and `ifFalse` elsewhere.
[[nodiscard]] Json chooseTraced(const Json& condition, const Json& ifTrue, const Json& ifFalse);

}  // namespace mainimage
