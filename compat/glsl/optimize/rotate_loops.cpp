#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/optimize/optimizations.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {
namespace {

// Mesa unrolls a short loop if the result has no more scalar instructions than this.
constexpr double kMaxUnrolledInstructions = 832;

/// What some code holds, with its calls inlined.
struct CodeTraits {
  double instructions = 0;  // This is a rough count. It is kUnbounded for a loop that is not unrolled.
  bool callsFunction = false;
  bool readsNeighbours = false;  // It takes derivatives, which depend on what masked pixels hold.
  bool continues = false;

  void add(const CodeTraits& part) {
    instructions += part.instructions;
    callsFunction |= part.callsFunction;
    readsNeighbours |= part.readsNeighbours;
    continues |= part.continues;
  }
};

/// Finds the loops that are worth rotating, and whose results would not change.
class RotatableLoopFinder {
 public:
  RotatableLoopFinder(const Program& program, const Ranges& ranges, bool readsMipmaps)
      : program_(program),
        ranges_(ranges),
        readsMipmaps_(readsMipmaps),
        functions_(program.functions.size()) {
    for (const int function : calleesFirst(program)) {
      if (const int body = program.functions[function].body; body != kNone)
        functions_[function] = ofStatement(body);
    }
  }

  std::vector<int> loops;  // An inner loop comes before its outer loop.

 private:
  [[nodiscard]] CodeTraits ofExpression(int index) const {
    if (index == kNone || program_.expressions[index].isConstant) return {};
    const Expression& expression = program_.expressions[index];
    CodeTraits traits;
    int widest = 1;
    for (const int operand : expression.operands) {
      traits.add(ofExpression(operand));
      widest = std::max(widest,
                        program_.expressions[operand].type.rows * program_.expressions[operand].type.columns);
    }
    if (expression.kind == ExpressionKind::Call) {
      traits.add(functions_[expression.symbol]);
      traits.callsFunction = true;
    } else if (expression.builtin != nullptr) {
      traits.instructions += widest * static_cast<double>(expression.operands.size());
      traits.readsNeighbours |=
          takesDerivatives(expression) || (readsMipmaps_ && expression.builtin->argumentsBeforeBias > 0);
    } else if (expression.kind >= ExpressionKind::Prefix && program_.keyText(expression) != "=" &&
               program_.keyText(expression) != ",") {
      traits.instructions += widest;
    }
    return traits;
  }

  CodeTraits ofStatement(int index) {
    const Statement& statement = program_.statements[index];
    CodeTraits traits{.continues = program_.tokens[statement.tokens.first].is("continue")};
    for (const int variable : statement.variables)
      traits.add(ofExpression(program_.variables[variable].initializer));
    for (const int expression : statement.expressions) traits.add(ofExpression(expression));
    for (const int child : statement.children) traits.add(ofStatement(child));
    if (statement.kind != StatementKind::Loop) return traits;

    // A loop that Mesa unrolls has no masked iteration, and might not be unrolled once it is rotated.
    const LoopParts parts = partsOf(program_, statement);
    const double iterations = likelyIterations(index, parts);
    const bool isUnrolled =
        iterations <= kMaxUnrolledIterations &&
        (iterations * traits.instructions <= kMaxUnrolledInstructions ||
         (traits.instructions < kUnbounded && indexesArrayOfLength(statement, iterations)));
    // A `continue` would skip the step, and a call in the condition would be inlined twice.
    if (!isUnrolled && !isLongLoop(ranges_, index) && parts.testsFirst && parts.condition != kNone &&
        statement.variables.empty() && !traits.continues && !traits.readsNeighbours &&
        !ofExpression(parts.condition).callsFunction)
      loops.push_back(index);
    traits.instructions = isUnrolled ? iterations * traits.instructions : kUnbounded;
    traits.continues = false;
    return traits;
  }

  /// A golfed loop such as `i++ < 9` probably starts at 0.
  [[nodiscard]] double likelyIterations(int loop, const LoopParts& parts) const {
    if (ranges_.maxIterations(loop) < kUnbounded) {
      const auto steps = ranges_.stepsOf(loop);
      const bool isOneTooHigh = steps && program_.variables[steps->variable].type.base == BaseType::Float;
      return std::max(1.0, ranges_.maxIterations(loop) - (isOneTooHigh ? 1 : 0));
    }
    if (parts.condition == kNone) return kUnbounded;
    const Expression& test = program_.expressions[parts.condition];
    const bool isCounted = test.kind == ExpressionKind::Binary && program_.operand(test, 1).value &&
                           isIncrement(program_, program_.operand(test, 0));
    return isCounted ? std::max(1.0, std::abs(program_.operand(test, 1).value->front())) : kUnbounded;
  }

  /// Mesa unrolls a loop over a whole array whatever its size.
  [[nodiscard]] bool indexesArrayOfLength(const Statement& loop, double length) const {
    const auto endOf = [](const Expression& expression) { return expression.tokens.last; };
    const auto first = std::ranges::lower_bound(program_.expressions, loop.tokens.first, {}, endOf);
    const auto last = std::ranges::lower_bound(program_.expressions, loop.tokens.last, {}, endOf);
    return std::any_of(first, last, [&](const Expression& part) { return part.type.arraySize == length; });
  }

  const Program& program_;
  const Ranges& ranges_;
  bool readsMipmaps_;
  std::vector<CodeTraits> functions_;
};

void rotateLoop(const Program& program, const Statement& loop, Edits& edits) {
  const LoopParts parts = partsOf(program, loop);
  const Span condition = program.expressions[parts.condition].tokens;
  const int headEnd = program.statements[parts.body].tokens.first - 1;
  const std::string step =
      parts.step == kNone ? "" : edits.take(program.expressions[parts.step].tokens) + ';';
  edits.insertAfter(loop.tokens.last, fmt::format("}} {} }} while ({}); }}", step, edits.textOf(condition)));
  edits.replace({loop.tokens.first, loop.tokens.first + 1}, "{");
  edits.insertBefore(condition.first, "if (");
  if (parts.start != kNone) edits.erase({condition.last + 1, condition.last + 1});
  // Mesa 22 goes on computing a value for pixels that have left the loop, unless the value differs between
  // the loop's exits. An exit at the top, which is never taken, makes them all differ. Its test is unlike
  // that of any outer loop, or the compiler would know the answer.
  edits.replace({headEnd, headEnd}, fmt::format(") do {{ if (mi_alwaysZero == {}) break; {{", headEnd));
}

}  // namespace

void rotateLoops(const Program& program, const Ranges& ranges, bool readsMipmaps, Edits& edits) {
  std::vector<int> loops = RotatableLoopFinder(program, ranges, readsMipmaps).loops;
  // If the loop check has wrapped a statement that ends where a loop does, the closing texts would not nest.
  std::erase_if(loops,
                [&](int loop) { return !edits.at(program.statements[loop].tokens.last).after.empty(); });
  if (!loops.empty()) edits.insertBefore(0, "uniform int mi_alwaysZero;");
  for (const int loop : loops) rotateLoop(program, program.statements[loop], edits);
}

}  // namespace mainimage::glsl
