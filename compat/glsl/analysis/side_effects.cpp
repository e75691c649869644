#include "compat/glsl/analysis/side_effects.h"

#include <algorithm>

#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {

SideEffects::SideEffects(const Program& program, int entry)
    : functions_(program.functions.size()),
      expressions_(program.expressions.size()),
      isFixed_(program.variables.size()) {
  const std::vector<std::vector<int>> writes = findWrites(program);
  for (int index = 0; index < std::ssize(program.variables); ++index) {
    const Variable& variable = program.variables[index];
    isFixed_[index] = variable.storage == Storage::Global && writes[index].empty() &&
                      variable.initializer != kNone && program.expressions[variable.initializer].isConstant;
    for (const int write : writes[index]) {
      writes_.emplace_back(program.expressions[write].keyToken, index);
      expressions_[write] = true;
    }
  }
  summarizeFunctions(program, entry, writes);
  for (std::size_t index = 0; index < expressions_.size(); ++index) {
    const Expression& expression = program.expressions[index];
    if (std::ranges::any_of(expression.operands, [&](int operand) { return areIn(operand); }))
      expressions_[index] = true;
    if (expression.kind != ExpressionKind::Call) continue;
    calls_.emplace_back(expression.keyToken, expression.symbol);
    if (of(expression.symbol).discards || !of(expression.symbol).writtenGlobals.empty())
      expressions_[index] = true;
  }
  std::ranges::sort(writes_);
  std::ranges::sort(calls_);
}

void SideEffects::summarizeFunctions(const Program& program, int entry,
                                     const std::vector<std::vector<int>>& writes) {
  for (const Expression& expression : program.expressions) {
    if (expression.function == kNone) continue;
    Summary& summary = functions_[expression.function];
    summary.takesDerivatives |= takesDerivatives(expression);
    if (expression.kind != ExpressionKind::Variable) continue;
    summary.readsUniforms |= program.variables[expression.symbol].storage == Storage::Uniform;
    if (isGlobal(program.variables[expression.symbol]) && !isFixed(expression.symbol))
      summary.usedGlobals.insert(expression.symbol);
  }
  for (int variable = 0; variable < std::ssize(writes); ++variable) {
    for (const int write : writes[variable]) {
      const int function = program.expressions[write].function;
      if (function != kNone && isGlobal(program.variables[variable]))
        functions_[function].writtenGlobals.insert(variable);
    }
  }
  for (const Statement& statement : program.statements) {
    if (statement.kind == StatementKind::Discard) functions_[statement.function].discards = true;
  }
  // checkInlinedSize() bounds these sets, but only for functions that can run.
  const std::set<int> reachable = program.reachableFrom({entry});
  for (const int function : calleesFirst(program)) {
    if (!reachable.contains(function)) continue;
    Summary& summary = functions_[function];
    for (const int callee : program.functions[function].callees) {
      if (callee == function) continue;
      const Summary& called = of(callee);
      summary.usedGlobals.insert(called.usedGlobals.begin(), called.usedGlobals.end());
      summary.writtenGlobals.insert(called.writtenGlobals.begin(), called.writtenGlobals.end());
      summary.readsUniforms |= called.readsUniforms;
      summary.discards |= called.discards;
      summary.takesDerivatives |= called.takesDerivatives;
    }
  }
}

std::set<int> SideEffects::writtenIn(Span span) const {
  const auto within = [&](const std::vector<std::pair<int, int>>& list) {
    std::set<int> found;
    for (auto at = std::ranges::lower_bound(list, std::pair(span.first, 0));
         at != list.end() && at->first <= span.last; ++at)
      found.insert(at->second);
    return found;
  };
  std::set<int> variables = within(writes_);
  for (const int callee : within(calls_))
    variables.insert(of(callee).writtenGlobals.begin(), of(callee).writtenGlobals.end());
  return variables;
}

}  // namespace mainimage::glsl
