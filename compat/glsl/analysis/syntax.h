// Queries on a parsed program that several analyses share.
#pragma once

#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// The parts of a `for`, `while` or `do` statement. Missing parts are kNone. `start` and `body` are
/// statements, and the others are expressions.
struct LoopParts {
  int start = kNone;
  int condition = kNone;
  int step = kNone;
  int body = kNone;
  bool testsFirst = true;
};

[[nodiscard]] LoopParts partsOf(const Program& program, const Statement& loop);

[[nodiscard]] int withoutParentheses(const Program& program, int expression);

/// Returns the variable `a` in `a`, `a.b[i].xy` and the like, or else kNone.
[[nodiscard]] int variableBehind(const Program& program, int expression);

/// Whether an argument of a user or built-in function is `in`, `out` or `inout`.
[[nodiscard]] Direction directionOf(const Program& program, const Expression& call, std::size_t argument);

/// Whether it is `++` or `--`, before or after its operand.
[[nodiscard]] bool isIncrement(const Program& program, const Expression& expression);

/// Whether it calls dFdx, dFdy or fwidth, or samples with a bias.
[[nodiscard]] bool takesDerivatives(const Expression& expression);

/// For each variable, the expressions that change it: assignments, increments and calls.
[[nodiscard]] std::vector<std::vector<int>> findWrites(const Program& program);

/// Returns all functions, each after those that it calls.
[[nodiscard]] std::vector<int> calleesFirst(const Program& program);

/// The token of a defined function's name.
[[nodiscard]] int nameTokenOf(const Program& program, const Function& function);

[[nodiscard]] inline bool contains(Span span, int token) {
  return token >= span.first && token <= span.last;
}

/// Guesses how many scalar operations one call of `entry` takes. It can be off by a factor of ten.
[[nodiscard]] double estimateOperations(const Program& program, int entry);

/// Drivers inline every call and allocate every variable, so a few lines can make them ask for terabytes.
/// This throws CodeError if the function `entry` exceeds our limits once all its calls are inlined.
void checkInlinedSize(const Program& program, int entry);

}  // namespace mainimage::glsl
