#include "compat/glsl/analysis/syntax.h"

#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {

LoopParts partsOf(const Program& program, const Statement& loop) {
  const Token& keyword = program.tokens[loop.tokens.first];
  LoopParts parts{.body = loop.children.back(), .testsFirst = !keyword.is("do")};
  if (keyword.is("for")) parts.start = loop.children.front();
  if (!loop.variables.empty()) parts.condition = program.variables[loop.variables.front()].initializer;
  for (const int expression : loop.expressions) {
    const bool endsHead = program.tokens[program.expressions[expression].tokens.last + 1].is(")");
    (keyword.is("for") && endsHead ? parts.step : parts.condition) = expression;
  }
  return parts;
}

int withoutParentheses(const Program& program, int expression) {
  while (program.expressions[expression].kind == ExpressionKind::Parenthesized)
    expression = program.expressions[expression].operands.front();
  return expression;
}

int variableBehind(const Program& program, int expression) {
  for (const Expression* part = &program.expressions[expression];; part = &program.operand(*part, 0)) {
    switch (part->kind) {
      case ExpressionKind::Variable: return part->symbol;
      case ExpressionKind::Parenthesized:
      case ExpressionKind::Index:
      case ExpressionKind::Member:
      case ExpressionKind::Swizzle: break;
      default: return kNone;
    }
  }
}

Direction directionOf(const Program& program, const Expression& call, std::size_t argument) {
  if (call.kind == ExpressionKind::Call)
    return program.variables[program.functions[call.symbol].parameters[argument]].direction;
  const bool isIntegerPart = call.builtin != nullptr && call.builtin->name == "modf" && argument == 1;
  return isIntegerPart ? Direction::Out : Direction::In;
}

bool isIncrement(const Program& program, const Expression& expression) {
  return expression.kind == ExpressionKind::Postfix ||
         (expression.kind == ExpressionKind::Prefix && program.keyText(expression).size() == 2);
}

bool takesDerivatives(const Expression& expression) {
  if (expression.builtin == nullptr) return false;
  const int beforeBias = expression.builtin->argumentsBeforeBias;
  return expression.builtin->isDerivative || (beforeBias > 0 && std::ssize(expression.operands) > beforeBias);
}

std::vector<std::vector<int>> findWrites(const Program& program) {
  std::vector<std::vector<int>> writes(program.variables.size());
  for (int index = 0; index < std::ssize(program.expressions); ++index) {
    const Expression& expression = program.expressions[index];
    const bool changesFirst =
        expression.kind == ExpressionKind::Assignment || isIncrement(program, expression);
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
      if (!(changesFirst && i == 0) && directionOf(program, expression, i) == Direction::In) continue;
      if (const int variable = variableBehind(program, expression.operands[i]); variable != kNone)
        writes[variable].push_back(index);
    }
  }
  return writes;
}

std::vector<int> calleesFirst(const Program& program) {
  std::vector<int> order;
  std::vector<bool> isSeen(program.functions.size());
  std::vector<std::pair<int, bool>> pending;  // The flag says that the function's callees are done.
  for (int function = std::ssize(program.functions) - 1; function >= 0; --function)
    pending.emplace_back(function, false);
  while (!pending.empty()) {
    const auto [function, isReady] = pending.back();
    pending.pop_back();
    if (isReady) order.push_back(function);
    if (isSeen[function]) continue;
    isSeen[function] = true;
    pending.emplace_back(function, true);
    for (const int callee : program.functions[function].callees) pending.emplace_back(callee, false);
  }
  return order;
}

int nameTokenOf(const Program& program, const Function& function) {
  int token = program.statements[function.body].tokens.first;
  while (token > 0 && program.roles[token] != Role::Function) --token;
  return token;
}

}  // namespace mainimage::glsl
