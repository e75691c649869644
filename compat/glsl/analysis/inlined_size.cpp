#include "compat/base/limits.h"
#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

/// The size of a function. The counts are doubles because each level of calls can double them.
struct CodeSize {
  double operations = 0;   // A copy of an array or a struct counts once for each of its vectors.
  double numbers = 0;      // This counts the scalar components of writable arrays and structs.
  std::vector<int> calls;  // This lists the callee of each call that is not inlined yet.
};

double operationsOf(const Program& program, const Expression& expression) {
  if (expression.isConstant || expression.kind == ExpressionKind::Variable ||
      expression.kind == ExpressionKind::Parenthesized)
    return 0;
  double count = 1;
  if (expression.kind == ExpressionKind::Index || expression.kind == ExpressionKind::Member) return count;
  for (const int operand : expression.operands) {
    const Type& type = program.expressions[operand].type;
    if (!type.isNumeric()) count += static_cast<double>(program.componentCount(type)) / 4;
  }
  return count;
}

double numbersOf(const Program& program, const Variable& variable) {
  const bool isWritable =
      !variable.isConst && variable.storage != Storage::Uniform && !variable.type.isNumeric();
  return isWritable ? static_cast<double>(program.componentCount(variable.type)) : 0;
}

}  // namespace

void checkInlinedSize(const Program& program, int entry) {
  std::vector<CodeSize> sizes(program.functions.size());
  CodeSize global{.calls = {entry}};
  const auto sizeOf = [&](int function) -> CodeSize& { return function == kNone ? global : sizes[function]; };
  for (const Expression& expression : program.expressions) {
    sizeOf(expression.function).operations += operationsOf(program, expression);
    if (expression.kind == ExpressionKind::Call)
      sizeOf(expression.function).calls.push_back(expression.symbol);
  }
  for (const Statement& statement : program.statements) {
    CodeSize& size = sizeOf(statement.function);
    if (statement.kind != StatementKind::Simple && statement.kind != StatementKind::Block) ++size.operations;
    for (const int variable : statement.variables)
      size.numbers += numbersOf(program, program.variables[variable]);
  }
  for (const Variable& variable : program.variables) {
    if (variable.storage == Storage::Global) global.numbers += numbersOf(program, variable);
  }

  double operations = 0;  // Mesa inlines into every function, not only into the entry point.
  const auto inlineCalls = [&](CodeSize& size) {
    for (const int callee : size.calls) {
      if (!sizes[callee].calls.empty()) continue;  // This is recursion, which the driver reports.
      size.operations += sizes[callee].operations;
      size.numbers += sizes[callee].numbers;
    }
    size.calls.clear();
    operations += size.operations;
  };
  const std::set<int> reachable = program.reachableFrom({entry});
  for (const int function : calleesFirst(program)) {
    if (reachable.contains(function)) inlineCalls(sizes[function]);
  }
  inlineCalls(global);
  checkLimit(operations, limits::kMaxInlinedOperations, "operations once its calls are inlined");
  checkLimit(global.numbers, limits::kMaxInlinedComponents,
             "numbers in writable arrays and structs once its calls are inlined");
}

}  // namespace mainimage::glsl
