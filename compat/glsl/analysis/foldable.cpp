#include "compat/glsl/analysis/foldable.h"

#include <algorithm>
#include <map>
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
    findLongCounters();
    findZerosThatAreRead();
  }

  std::vector<bool> find() {
    for (int round = 0; round < kMaxFoldingRounds; ++round) {
      const std::pair before(variables_, results_);
      for (std::size_t index = 0; index < expressions_.size(); ++index)
        expressions_[index] = follow(program_.expressions[index]);
      std::erase_if(longCounters_, [&](const auto& counter) {
        return counter.second != kNone && expressions_[counter.second];
      });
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
  void findLongCounters() {
    const Ranges ranges(program_);
    for (int loop = 0; loop < std::ssize(program_.statements); ++loop) {
      const auto steps = ranges.stepsOf(loop);
      // A counter that is declared earlier may count a short loop too.
      if (!steps || program_.variables[steps->variable].storage != Storage::LoopVariable) continue;
      if (mayBeUnrolled(ranges.maxIterations(loop))) continue;
      const Range bound = ranges.of(steps->bound);
      longCounters_[steps->variable] = bound.lowest < bound.highest ? steps->bound : kNone;
    }
  }

  /// A variable without an initializer is zero, unless its first use is to assign all of it.
  void findZerosThatAreRead() {
    std::vector<int> uses(variables_.size());
    std::vector<bool> isSetFirst(variables_.size());
    for (const Expression& expression : program_.expressions) {  // Operands come before their expression.
      if (expression.kind == ExpressionKind::Variable) ++uses[expression.symbol];
      if (!isPlainAssignment(expression)) continue;
      const Expression& target = program_.operand(expression, 0);
      if (target.kind == ExpressionKind::Variable && uses[target.symbol] == 1)
        isSetFirst[target.symbol] = true;
    }
    for (std::size_t index = 0; index < variables_.size(); ++index) {
      const Variable& variable = program_.variables[index];
      variables_[index] = (variable.isPrivate() || variable.direction == Direction::Out) &&
                          !variable.isFromPrelude && variable.initializer == kNone && !isSetFirst[index];
    }
  }

  [[nodiscard]] bool isPlainAssignment(const Expression& expression) const {
    return expression.kind == ExpressionKind::Assignment && program_.keyText(expression) == "=";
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
    if (expression.kind == ExpressionKind::Binary && program_.keyText(expression) == ",")
      return expressions_[operands[1]];
    // A driver follows each component on its own.
    if (expression.kind == ExpressionKind::Constructor) return anyOf(operands);
    if (isPlainAssignment(expression)) {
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
  // Maps each counter to its loop's bound if that varies, as between calls, since the loop may then be short.
  std::map<int, int> longCounters_;
  std::vector<bool> expressions_;
  std::vector<bool> variables_;
  std::vector<bool> results_;  // There is one for each function.
};

}  // namespace

std::vector<bool> findFoldableExpressions(const Program& program) {
  return FoldableFinder(program).find();
}

}  // namespace mainimage::glsl
