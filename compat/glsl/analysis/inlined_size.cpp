#include "compat/glsl/analysis/inlined_size.h"

#include <fmt/format.h>

#include "compat/base/limits.h"
#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

/// Doubles, since calls can double a size any number of times.
struct Workload {
  double operations = 0;  // A copy of an array or a struct counts once for each of its vectors.
  double numbers = 0;     // In arrays and structs that can be written.
};

/// A function's own share, and its calls. The code outside any function is one more.
struct Body {
  Workload load;
  std::vector<int> calls;  // A callee for each call, with repeats.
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

std::vector<Body> bodiesOf(const Program& program) {
  std::vector<Body> bodies(program.functions.size() + 1);
  const auto bodyOf = [&](int function) -> Body& {
    return function == kNone ? bodies.back() : bodies[function];
  };
  for (const Expression& expression : program.expressions) {
    Body& body = bodyOf(expression.function);
    body.load.operations += operationsOf(program, expression);
    if (expression.kind == ExpressionKind::Call) body.calls.push_back(expression.symbol);
  }
  for (const Statement& statement : program.statements) {
    Workload& load = bodyOf(statement.function).load;
    load.operations +=
        statement.kind == StatementKind::Simple || statement.kind == StatementKind::Block ? 0 : 1;
    for (const int variable : statement.variables)
      load.numbers += numbersOf(program, program.variables[variable]);
  }
  for (const Variable& variable : program.variables) {
    if (variable.storage == Storage::Global) bodies.back().load.numbers += numbersOf(program, variable);
  }
  return bodies;
}

Workload workloadOf(const Program& program, int entry) {
  std::vector<Body> bodies = bodiesOf(program);
  bodies.back().calls.push_back(entry);
  // Depth first, on a stack of our own. Recursion is the driver's to refuse, so a call back adds nothing.
  enum class Visit { Waiting, Open, Done };
  std::vector<Visit> visits(bodies.size());
  std::vector<std::size_t> path = {bodies.size() - 1};
  double operations = 0;  // Mesa inlines into every function, and not only into the entry point.
  while (!path.empty()) {
    Body& body = bodies[path.back()];
    visits[path.back()] = body.calls.empty() ? Visit::Done : Visit::Open;
    if (body.calls.empty()) {
      operations += body.load.operations;
      path.pop_back();
    } else if (const int callee = body.calls.back(); visits[callee] == Visit::Waiting) {
      path.push_back(callee);
    } else {
      body.calls.pop_back();
      if (visits[callee] == Visit::Open) continue;
      const Workload& inlined = bodies[callee].load;
      body.load = {body.load.operations + inlined.operations, body.load.numbers + inlined.numbers};
    }
  }
  return {operations, bodies.back().load.numbers};
}

}  // namespace

void checkInlinedSize(const Program& program, int entry) {
  const Workload load = workloadOf(program, entry);
  const auto refuse = [](int limit, const char* what) {
    throw CodeError(
        "too-large",
        fmt::format("with its calls inlined, as drivers do, the code has over {} {}", limit, what), {});
  };
  if (load.operations > limits::kMaxInlinedOperations) refuse(limits::kMaxInlinedOperations, "operations");
  if (load.numbers > limits::kMaxInlinedComponents)
    refuse(limits::kMaxInlinedComponents, "numbers in arrays and structs that are not constant");
}

}  // namespace mainimage::glsl
