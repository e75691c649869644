#include "compat/formats/port/relax_constants.h"

#include <algorithm>
#include <utility>

#include "compat/base/pattern.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::porting {

void relaxConstants(glsl::Program& program, glsl::Edits& edits) {
  static const Pattern isUnfolded(
      R"(\A(transpose|inverse|determinant|matrixCompMult|a?(sin|cos|tan)h|\w+BitsTo\w+|(un)?pack\w+)\z)");
  std::vector<int> keywords;  // The tokens `const`.
  for (int at = 0; at < std::ssize(program.tokens); ++at) {
    if (program.tokens[at].is("const")) keywords.push_back(at);
  }
  const auto keywordOf = [&](const glsl::Variable& variable) {
    return *std::prev(std::ranges::lower_bound(keywords, variable.declarator.first));
  };
  std::set<int> dropped;
  const auto isNoLongerConstant = [&](const glsl::Expression& expression) {
    if (expression.kind == glsl::ExpressionKind::Length) return false;
    if (expression.kind == glsl::ExpressionKind::Variable) {
      // Its initial value was passed already, so a chain of constants takes one round.
      const glsl::Variable& variable = program.variables[expression.symbol];
      return !variable.isConst ||
             (variable.initializer != glsl::kNone && !program.expressions[variable.initializer].isConstant);
    }
    return (expression.builtin != nullptr && isUnfolded.isIn(expression.builtin->name)) ||
           std::ranges::any_of(expression.operands,
                               [&](int each) { return !program.expressions[each].isConstant; });
  };
  // All names of a declaration share its `const`, so one may take along others that were already passed.
  for (std::size_t count = 1; std::exchange(count, dropped.size()) != dropped.size();) {
    for (glsl::Expression& expression : program.expressions)
      expression.isConstant = expression.isConstant && !isNoLongerConstant(expression);
    for (const glsl::Variable& variable : program.variables) {
      if (variable.isConst && variable.initializer != glsl::kNone &&
          !program.expressions[variable.initializer].isConstant)
        dropped.insert(keywordOf(variable));
    }
    for (glsl::Variable& variable : program.variables)
      variable.isConst = variable.isConst && !dropped.contains(keywordOf(variable));
  }
  for (const int keyword : dropped) edits.erase({keyword, keyword});
}

}  // namespace mainimage::porting
