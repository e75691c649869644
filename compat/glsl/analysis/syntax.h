// Questions about the shape of a parsed program, which several analyses ask.
#pragma once

#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// A `for`, `while` or `do` statement taken apart. What it lacks is kNone.
struct LoopParts {
  int start = kNone;      // A statement.
  int condition = kNone;  // An expression.
  int step = kNone;       // An expression.
  int body = kNone;       // A statement.
  bool testsFirst = true;
};

[[nodiscard]] LoopParts partsOf(const Program& program, const Statement& loop);

[[nodiscard]] int withoutParentheses(const Program& program, int expression);

/// The variable of `a`, `a.b[i].xy` and the like; else kNone.
[[nodiscard]] int variableBehind(const Program& program, int expression);

/// How a call, of the author's function or of a built-in, passes that argument.
[[nodiscard]] Direction directionOf(const Program& program, const Expression& call, std::size_t argument);

/// Whether it is `++` or `--`, before or after its operand.
[[nodiscard]] bool isIncrement(const Program& program, const Expression& expression);

/// For each variable, the expressions that change it: assignments, increments and calls.
[[nodiscard]] std::vector<std::vector<int>> findWrites(const Program& program);

/// Every function, after those that it calls.
[[nodiscard]] std::vector<int> calleesFirst(const Program& program);

/// The token of a defined function's name.
[[nodiscard]] int nameTokenOf(const Program& program, const Function& function);

[[nodiscard]] inline bool contains(Span span, int token) {
  return token >= span.first && token <= span.last;
}

}  // namespace mainimage::glsl
