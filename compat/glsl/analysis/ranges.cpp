#include "compat/glsl/analysis/ranges.h"

#include <algorithm>
#include <cmath>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {
namespace {

// Each round propagates the ranges of arguments one level deeper into the call graph.
constexpr int kRounds = 4;
constexpr Range kNotNegative = {0, kUnbounded};

Range hull(Range a, Range b) {
  return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)};
}

Range negated(Range a) {
  return {-a.highest, -a.lowest};
}

Range lesser(Range a, Range b) {
  return {std::min(a.lowest, b.lowest), std::min(a.highest, b.highest)};
}

Range greater(Range a, Range b) {
  return negated(lesser(negated(a), negated(b)));
}

Range product(Range a, Range b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [lowest, highest] = std::minmax({times(a.lowest, b.lowest), times(a.lowest, b.highest),
                                              times(a.highest, b.lowest), times(a.highest, b.highest)});
  return {lowest, highest};
}

Range combined(const std::string& op, Range a, Range b) {
  if (op == ",") return b;
  if (op == "-") b = negated(b);
  if (op == "+" || op == "-") return {a.lowest + b.lowest, a.highest + b.highest};
  if (op == "*") return product(a, b);
  if (op == "/" && (b.lowest > 0 || b.highest < 0)) return product(a, {1 / b.highest, 1 / b.lowest});
  if (op == "%" && a.lowest >= 0 && b.lowest > 0) return {0, std::min(a.highest, b.highest - 1)};
  if (op == "&" && (a.lowest >= 0 || b.lowest >= 0)) return {0, b.lowest >= 0 ? b.highest : a.highest};
  if (op == ">>" && a.lowest >= 0) return {0, a.highest};
  return {};
}

/// Converts a range to the type `base`. Integers are truncated towards 0, and wrap around.
Range fittedTo(BaseType base, Range range) {
  if (!(range.lowest <= range.highest)) range = {};
  if (base == BaseType::Float) return range;
  if (base == BaseType::Bool) return {0, 1};
  if (base != BaseType::Int && base != BaseType::Uint) return {};
  const Range all = base == BaseType::Int ? Range{INT32_MIN, INT32_MAX} : Range{0, UINT32_MAX};
  // An intermediate float may have been rounded to the next integer.
  constexpr double kSlack = 1e-4;
  if (!range.isWithin(all.lowest, all.highest)) return all;
  return {std::trunc(range.lowest - (range.lowest == std::trunc(range.lowest) ? 0 : kSlack)),
          std::trunc(range.highest + (range.highest == std::trunc(range.highest) ? 0 : kSlack))};
}

/// Returns the terms of `a op b op c`.
std::vector<int> termsOf(const Program& program, int expression, std::string_view op) {
  std::vector<int> terms;
  for (;; expression = program.expressions[expression].operands[0]) {
    const Expression& whole = program.expressions[expression = withoutParentheses(program, expression)];
    if (whole.kind != ExpressionKind::Binary || program.keyText(whole) != op) break;
    terms.push_back(withoutParentheses(program, whole.operands[1]));
  }
  terms.push_back(expression);
  return terms;
}

int plainVariable(const Program& program, int expression) {
  const Expression& name = program.expressions[withoutParentheses(program, expression)];
  return name.kind == ExpressionKind::Variable && name.type.isScalar() ? name.symbol : kNone;
}

/// Returns the expression that the first clause of a `for` assigns to `variable`, or kNone.
int firstValueOf(const Program& program, const Statement& start, int variable) {
  if (std::ranges::count(start.variables, variable) > 0) return program.variables[variable].initializer;
  if (start.expressions.empty() || program.variables[variable].storage != Storage::Local) return kNone;
  const Expression& assignment = program.expressions[start.expressions.front()];
  const bool assignsVariable = assignment.kind == ExpressionKind::Assignment &&
                               program.keyText(assignment) == "=" &&
                               plainVariable(program, assignment.operands[0]) == variable;
  return assignsVariable ? assignment.operands[1] : kNone;
}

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

Ranges::Ranges(const Program& program)
    : program_(program), writes_(findWrites(program)), expressions_(program.expressions.size()) {
  for (int index = 0; index < std::ssize(program.statements); ++index) {
    if (program.statements[index].kind != StatementKind::Loop) continue;
    if (const std::optional<Counter> counter = findCounter(program.statements[index])) {
      counters_[index] = *counter;
      countedLoops_[counter->variable] = index;
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    if (round > 0) gatherArguments();
    for (std::size_t index = 0; index < expressions_.size(); ++index) {
      const Expression& expression = program.expressions[index];
      expressions_[index] = fittedTo(expression.type.base, compute(expression));
    }
  }
}

bool Ranges::staysInBounds(const Expression& indexing) const {
  return of(indexing.operands[1]).isWithin(0, program_.operand(indexing, 0).type.length() - 1);
}

bool Ranges::isEntered(int loop) const {
  const LoopParts parts = partsOf(program_, program_.statements[loop]);
  if (!parts.testsFirst || parts.condition == kNone) return true;
  const auto found = counters_.find(loop);
  if (found == counters_.end() || !found->second.isOnlyCondition) return false;
  const Counter& counter = found->second;
  const Range distance = combined("-", of(counter.bound), of(counter.first));
  const double least = counter.countsUp ? distance.lowest : -distance.highest;
  return least > 0 || (least == 0 && counter.isInclusive);
}

double Ranges::maxIterations(int loop) const {
  const auto found = counters_.find(loop);
  if (found == counters_.end()) return kUnbounded;
  const Counter& counter = found->second;
  const Range values = rangeOfCounter(counter);
  const double stride = counter.stride == kNone ? 1 : of(counter.stride).lowest;
  // Beyond 2^20 strides, adding the stride may no longer change a float counter.
  if (stride <= 0 || !values.isWithin(-stride * 0x1p20, stride * 0x1p20)) return kUnbounded;
  return std::floor((values.highest - values.lowest) / stride) + 1;
}

std::optional<Ranges::Steps> Ranges::stepsOf(int loop) const {
  const auto found = counters_.find(loop);
  if (found == counters_.end()) return std::nullopt;
  const Counter& counter = found->second;
  const Type& type = program_.variables[counter.variable].type;
  const auto isKnown = [&](int expression) {
    return program_.expressions[expression].value && program_.expressions[expression].type == type;
  };
  if (type.base == BaseType::Uint || !isKnown(counter.first) ||
      (counter.stride != kNone && !isKnown(counter.stride)))
    return std::nullopt;
  const double stride = counter.stride == kNone ? 1 : of(counter.stride).lowest;
  return Steps{counter.variable, of(counter.first).lowest, counter.countsUp ? stride : -stride,
               counter.bound};
}

std::optional<Ranges::Counter> Ranges::findCounter(const Statement& loop) const {
  const LoopParts parts = partsOf(program_, loop);
  if (parts.start == kNone || parts.condition == kNone || parts.step == kNone) return std::nullopt;
  const std::vector<int> terms = termsOf(program_, parts.condition, "&&");
  for (const int term : terms) {
    const Expression& test = program_.expressions[term];
    if (test.kind != ExpressionKind::Binary) continue;
    const std::string& op = program_.keyText(test);
    const int variable = plainVariable(program_, test.operands[0]);
    if (variable == kNone || (op != "<" && op != "<=" && op != ">" && op != ">=")) continue;
    Counter counter{.variable = variable,
                    .first = firstValueOf(program_, program_.statements[parts.start], variable),
                    .bound = test.operands[1],
                    .countsUp = op.front() == '<',
                    .isInclusive = op.size() == 2,
                    .isOnlyCondition = terms.size() == 1,
                    .body = program_.statements[parts.body].tokens};
    if (counter.first != kNone && readStep(counter, loop)) return counter;
  }
  return std::nullopt;
}

/// Whether the loop changes its counter only by one step towards the bound.
bool Ranges::readStep(Counter& counter, const Statement& loop) const {
  const auto startsBefore = [&](int write, int token) {
    return program_.expressions[write].tokens.last < token;
  };
  const std::vector<int>& writes = writes_[counter.variable];
  const auto first = std::lower_bound(writes.begin(), writes.end(),
                                      program_.expressions[counter.first].tokens.last + 1, startsBefore);
  const auto end = std::lower_bound(first, writes.end(), loop.tokens.last + 1, startsBefore);
  if (end - first != 1) return false;
  if (std::ranges::count(termsOf(program_, partsOf(program_, loop).step, ","), *first) == 0) return false;
  const Expression& step = program_.expressions[*first];
  const std::string& op = program_.keyText(step);
  if (op == (counter.countsUp ? "+=" : "-=")) counter.stride = step.operands[1];
  return counter.stride != kNone || op == (counter.countsUp ? "++" : "--");
}

Range Ranges::rangeOfCounter(const Counter& counter) const {
  const BaseType base = program_.variables[counter.variable].type.base;
  const Range stride = counter.stride == kNone ? Range{1, 1} : of(counter.stride);
  const Range first = of(counter.first);
  const Range bound = of(counter.bound);
  const bool isInteger =
      base != BaseType::Float && program_.expressions[counter.bound].type.base != BaseType::Float;
  const double shortfall = isInteger && !counter.isInclusive ? 1 : 0;
  const Range values = counter.countsUp
                           ? Range{first.lowest, std::max(first.lowest, bound.highest - shortfall)}
                           : Range{std::min(first.highest, bound.lowest + shortfall), first.highest};
  const Range stepped = combined(counter.countsUp ? "+" : "-", values, stride);
  const Range all = fittedTo(base, {});
  return stride.lowest >= 0 && stepped.isWithin(all.lowest, all.highest) ? values : Range();
}

Range Ranges::rangeOfVariable(const Expression& use) const {
  const Variable& variable = program_.variables[use.symbol];
  if (const auto loop = countedLoops_.find(use.symbol); loop != countedLoops_.end()) {
    const Counter& counter = counters_.at(loop->second);
    if (contains(counter.body, use.keyToken)) return rangeOfCounter(counter);
  }
  if (variable.storage == Storage::Uniform) {
    // Shaders use min(iFrame, 0) as a zero that stops the compiler from unrolling a loop.
    return variable.name == "iFrame" || variable.name == "iResolution" ? Range{0, INT32_MAX} : Range();
  }
  if (!writes_[use.symbol].empty()) return {};
  if (const auto passed = parameters_.find(use.symbol); passed != parameters_.end()) return passed->second;
  return variable.initializer == kNone ? Range() : of(variable.initializer);
}

Range Ranges::compute(const Expression& expression) const {
  if (expression.value) {
    const auto [lowest, highest] = std::ranges::minmax(*expression.value);
    return {lowest, highest};
  }
  const std::vector<int>& operands = expression.operands;
  switch (expression.kind) {
    case ExpressionKind::Variable: return rangeOfVariable(expression);
    case ExpressionKind::BuiltinCall: return computeBuiltin(expression);
    case ExpressionKind::Parenthesized:
    case ExpressionKind::Index:
    case ExpressionKind::Swizzle: return of(operands[0]);
    case ExpressionKind::Ternary: return hull(of(operands[1]), of(operands[2]));
    case ExpressionKind::Prefix:
      return program_.keyText(expression) == "-" ? negated(of(operands[0])) : Range();
    case ExpressionKind::Constructor: {
      if (operands.empty() || expression.type.columns > 1) return {};
      Range range = of(operands[0]);
      for (const int operand : operands) range = hull(range, of(operand));
      return range;
    }
    case ExpressionKind::Binary:
      if (program_.operand(expression, 0).type.isMatrix() || program_.operand(expression, 1).type.isMatrix())
        return {};
      return combined(program_.keyText(expression), of(operands[0]), of(operands[1]));
    default: return {};
  }
}

Range Ranges::computeBuiltin(const Expression& call) const {
  const std::string_view name = call.builtin->name;
  const auto argument = [&](std::size_t i) {
    return i < call.operands.size() ? of(call.operands[i]) : Range();
  };
  const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  const Range x = argument(0);
  if (isOneOf({"sin", "cos", "sign", "tanh", "normalize"})) return {-1, 1};
  if (isOneOf({"fract", "step", "smoothstep"})) return {0, 1};
  if (isOneOf({"length", "distance", "sqrt", "inversesqrt", "exp", "exp2", "fwidth"})) return kNotNegative;
  if (isOneOf({"floor", "ceil", "round", "trunc"})) return {std::floor(x.lowest), std::ceil(x.highest)};
  if (name == "abs" && x.lowest != INT32_MIN) return greater(greater(x, negated(x)), {0, 0});
  if (name == "min") return lesser(x, argument(1));
  if (name == "max") return greater(x, argument(1));
  if (name == "clamp") return lesser(greater(x, argument(1)), argument(2));
  if (name == "pow" && x.lowest >= 0) return kNotNegative;
  if (name == "mix" && argument(2).isWithin(0, 1)) return hull(x, argument(1));
  return {};
}

void Ranges::gatherArguments() {
  parameters_.clear();
  for (const Expression& call : program_.expressions) {
    if (call.kind != ExpressionKind::Call) continue;
    const Function& function = program_.functions[call.symbol];
    if (function.name.starts_with("main")) continue;  // The host calls it too.
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      if (directionOf(program_, call, i) == Direction::Out) continue;
      const Range passed = of(call.operands[i]);
      Range& known = parameters_.try_emplace(function.parameters[i], passed).first->second;
      known = hull(known, passed);
    }
  }
}

double maxTotalIterations(const Program& program, const Ranges& ranges, int entry) {
  const IterationCounter counter(program, ranges);
  double iterations = counter.inFunction(entry);
  for (const Variable& variable : program.variables) {
    if (variable.storage == Storage::Global) iterations += counter.inVariable(variable);
  }
  return iterations;
}

}  // namespace mainimage::glsl
