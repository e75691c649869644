#include "compat/glsl/analysis/foldable.h"

#include <algorithm>
#include <set>
#include <span>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

// Each round follows one more assignment or call. After the last, everything counts as foldable.
constexpr int kMaxFoldingRounds = 64;

class FoldableFinder {
 public:
  explicit FoldableFinder(const Program& program)
      : program_(program),
        expressions_(program.expressions.size()),
        variables_(program.variables.size()),
        results_(program.functions.size()) {
    const Ranges ranges(program);
    for (int loop = 0; loop < std::ssize(program.statements); ++loop) {
      if (const auto steps = ranges.stepsOf(loop); steps && !mayBeUnrolled(ranges.maxIterations(loop)))
        longCounters_.insert(steps->variable);
    }
    // A variable that is never assigned starts at zero, and a short loop can count it up from there.
    const std::vector<std::vector<int>> writes = findWrites(program);
    const auto setsValue = [&](int write) { return !changesOldValue(program.expressions[write]); };
    for (int index = 0; index < std::ssize(variables_); ++index) {
      const Variable& variable = program.variables[index];
      variables_[index] = (variable.storage == Storage::Local || variable.storage == Storage::Global) &&
                          !variable.isFromPrelude && variable.initializer == kNone &&
                          std::ranges::none_of(writes[index], setsValue);
    }
  }

  std::vector<bool> find() {
    for (int round = 0; round < kMaxFoldingRounds; ++round) {
      const std::pair before(variables_, results_);
      for (std::size_t index = 0; index < expressions_.size(); ++index)
        expressions_[index] = follow(program_.expressions[index]);
      for (int index = 0; index < std::ssize(variables_); ++index) {
        const Variable& variable = program_.variables[index];
        if (variable.storage != Storage::Uniform && variable.initializer != kNone)
          assign(index, expressions_[variable.initializer]);
      }
      for (const Statement& statement : program_.statements) {
        if (statement.kind == StatementKind::Return && anyOf(statement.expressions))
          results_[statement.function] = true;
      }
      if (before == std::pair(variables_, results_)) return expressions_;
    }
    expressions_.assign(expressions_.size(), true);
    return expressions_;
  }

 private:
  [[nodiscard]] bool changesOldValue(const Expression& write) const {
    return isIncrement(program_, write) ||
           (write.kind == ExpressionKind::Assignment && program_.keyText(write) != "=");
  }

  [[nodiscard]] bool anyOf(std::span<const int> expressions) const {
    return std::ranges::any_of(expressions, [&](int index) { return expressions_[index]; });
  }

  void assign(int variable, bool isFoldable) {
    if (isFoldable && variable != kNone && !longCounters_.contains(variable)) variables_[variable] = true;
  }

  bool follow(const Expression& expression) {
    const std::vector<int>& operands = expression.operands;
    if (expression.isConstant) return true;
    if (expression.kind == ExpressionKind::Variable) return variables_[expression.symbol];
    if (expression.kind == ExpressionKind::Call) return followCall(expression);
    if (expression.kind == ExpressionKind::Ternary)
      return expressions_[operands[0]] && anyOf(std::span(operands).subspan(1));
    if (expression.kind == ExpressionKind::Assignment && !changesOldValue(expression)) {
      assign(variableBehind(program_, operands[0]), expressions_[operands[1]]);
      return expressions_[operands[1]];
    }
    return std::ranges::all_of(operands, [&](int index) { return expressions_[index]; });
  }

  bool followCall(const Expression& call) {
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      const int parameter = program_.functions[call.symbol].parameters[i];
      const Direction direction = directionOf(program_, call, i);
      if (direction != Direction::Out) assign(parameter, expressions_[call.operands[i]]);
      if (direction != Direction::In)
        assign(variableBehind(program_, call.operands[i]), variables_[parameter]);
    }
    return results_[call.symbol];
  }

  const Program& program_;
  std::set<int> longCounters_;
  std::vector<bool> expressions_;
  std::vector<bool> variables_;
  std::vector<bool> results_;  // There is one for each function.
};

}  // namespace

std::vector<bool> findFoldableExpressions(const Program& program) {
  return FoldableFinder(program).find();
}

}  // namespace mainimage::glsl
