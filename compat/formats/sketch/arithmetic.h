// The operators, constants and pure functions of JavaScript and p5.js, on formulas.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compat/model/formula.h"

namespace mainimage::p5 {

/// `name` is a binary operator or a function. Nothing if it is none, or takes another count of arguments.
[[nodiscard]] std::optional<Formula> calculate(std::string_view name, std::span<const Formula> arguments,
                                               bool anglesAreDegrees = false);

/// PI, width, frameCount, mouseX and the like. Before the first draw(), time stands at 0.
[[nodiscard]] std::optional<Formula> builtInNumber(std::string_view name, bool isDrawing);

}  // namespace mainimage::p5
