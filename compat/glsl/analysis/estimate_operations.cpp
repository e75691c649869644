#include <algorithm>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {
namespace {

constexpr double kOperationsOfBuiltin = 4;
constexpr double kOperationsOfLookup = 60;

class OperationCounter {
 public:
  explicit OperationCounter(const Program& program)
      : program_(program), ranges_(program), functions_(program.functions.size()) {
    for (const int function : calleesFirst(program)) {
      if (const int body = program.functions[function].body; body != kNone)
        functions_[function] = inStatement(body);
    }
  }

  [[nodiscard]] double inFunction(int function) const { return functions_[function]; }

 private:
  [[nodiscard]] double withoutOperands(const Expression& expression) const {
    const auto components = static_cast<double>(program_.componentCount(expression.type));
    switch (expression.kind) {
      case ExpressionKind::Call: return functions_[expression.symbol];
      case ExpressionKind::Binary:
      case ExpressionKind::Ternary: return components;
      case ExpressionKind::Assignment: return program_.keyText(expression) == "=" ? 0 : components;
      case ExpressionKind::BuiltinCall:
        return expression.builtin->name.starts_with("tex") ? kOperationsOfLookup
                                                           : kOperationsOfBuiltin * components;
      default: return 0;
    }
  }

  [[nodiscard]] double inExpression(int index) const {
    const Expression& expression = program_.expressions[index];
    if (expression.isConstant) return 0;
    double operations = withoutOperands(expression);
    for (const int operand : expression.operands) operations += inExpression(operand);
    return operations;
  }

  [[nodiscard]] double inStatement(int index) const {
    const Statement& statement = program_.statements[index];
    double operations = 0;
    for (const int variable : statement.variables) {
      if (const int value = program_.variables[variable].initializer; value != kNone)
        operations += inExpression(value);
    }
    for (const int expression : statement.expressions) operations += inExpression(expression);
    for (const int child : statement.children) operations += inStatement(child);
    if (statement.kind != StatementKind::Loop) return operations;
    return operations * std::min(ranges_.maxIterations(index), kTypicalIterations);
  }

  const Program& program_;
  Ranges ranges_;
  std::vector<double> functions_;
};

}  // namespace

double estimateOperations(const Program& program, int entry) {
  return OperationCounter(program).inFunction(entry);
}

}  // namespace mainimage::glsl
