#include <algorithm>

#include "compat/glsl/analysis/ranges.h"

#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

class IterationCounter {
 public:
  IterationCounter(const Program& program, const Ranges& ranges)
      : program_(program), ranges_(ranges), functions_(program.functions.size()) {
    for (const int function : calleesFirst(program)) {
      if (const int body = program.functions[function].body; body != kNone)
        functions_[function] = inStatement(body);
    }
  }

  [[nodiscard]] double inFunction(int function) const { return functions_[function]; }

  [[nodiscard]] double inVariable(const Variable& variable) const {
    // A long array is set to zero by a loop.
    return variable.initializer == kNone ? std::max(variable.type.arraySize, 0)
                                         : inExpression(variable.initializer);
  }

 private:
  [[nodiscard]] double inExpression(int index) const {
    const Expression& expression = program_.expressions[index];
    double iterations = expression.kind == ExpressionKind::Call ? functions_[expression.symbol] : 0;
    for (const int operand : expression.operands) iterations += inExpression(operand);
    return iterations;
  }

  [[nodiscard]] double inStatement(int index) const {
    const Statement& statement = program_.statements[index];
    double iterations = statement.kind == StatementKind::Switch ? 1 : 0;  // Mesa compiles it as a loop.
    for (const int variable : statement.variables) iterations += inVariable(program_.variables[variable]);
    for (const int expression : statement.expressions) iterations += inExpression(expression);
    for (const int child : statement.children) iterations += inStatement(child);
    // The iteration whose test fails still runs the body, with every pixel masked.
    return statement.kind == StatementKind::Loop ? (ranges_.maxIterations(index) + 1) * (iterations + 1)
                                                 : iterations;
  }

  const Program& program_;
  const Ranges& ranges_;
  std::vector<double> functions_;
};

}  // namespace

double maxTotalIterations(const Program& program, const Ranges& ranges, int entry) {
  const IterationCounter counter(program, ranges);
  double iterations = counter.inFunction(entry);
  for (const Variable& variable : program.variables) {
    if (variable.storage == Storage::Global) iterations += counter.inVariable(variable);
  }
  return iterations;
}

}  // namespace mainimage::glsl
