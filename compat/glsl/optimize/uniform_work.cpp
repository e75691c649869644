#include "compat/glsl/optimize/uniform_work.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compat/base/code_text.h"
#include "compat/glsl/analysis/side_effects.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/optimize/optimizations.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage::glsl {
namespace {

constexpr int kMaxFollowedNodes = 200'000;
constexpr int kMaxFollowedDepth = 200;
constexpr int kMaxPrecomputedLoopLength = 1024;
// A term is computed even if no pixel would reach it, so its loops must end, well within llvmpipe's limit.
constexpr double kMaxPrecomputedIterations = 30'000;

// These are the costs of reading one component of a uniform, and of an array of them.
constexpr double kUniformReadCost = 2;
constexpr double kArrayReadCost = 20;

// Drivers regroup sums and products, so a uniform in the place of one would change how its neighbours are
// rounded. The result of these functions is never merged into what follows.
constexpr std::string_view kOpaqueBuiltins =
    "sin cos tan atan pow exp exp2 log2 sqrt inversesqrt length distance floor ceil fract min max clamp step";

bool isOpaqueCall(const Expression& call) {
  return call.builtin != nullptr &&
         (call.builtin->name.starts_with("tex") || countWord(kOpaqueBuiltins, call.builtin->name) > 0);
}

class UniformWorkFinder {
 public:
  UniformWorkFinder(const Program& program, const Ranges& ranges, int entry, UniformTerms& terms)
      : program_(program),
        ranges_(ranges),
        effects_(program, entry),
        terms_(terms),
        values_(program.variables.size(), kNone),
        returnsEarly_(program.functions.size()) {
    for (const Statement& statement : program.statements) {
      if (statement.kind != StatementKind::Return) continue;
      const Statement& body = program.statements[program.functions[statement.function].body];
      if (&statement != &program.statements[body.children.back()]) returnsEarly_[statement.function] = true;
    }
  }

  UniformWork find(int entry) {
    initializeGlobals();
    contexts_ = {{.function = entry}};
    totalCost_ = savedCost_ = 0;
    run(program_.functions[entry].body);
    if (hasGivenUp_) return {};
    return {std::move(contexts_), savedCost_ / std::max(totalCost_, 1.0)};
  }

 private:
  /// What had been found before an expression was evaluated.
  struct Progress {
    double totalCost;
    double savedCost;
    std::size_t contexts;
  };

  /// Constant initializers hold from the start. The others run in order, as deferGlobalInitializers has it.
  void initializeGlobals() {
    contexts_.resize(1);
    std::vector<int> deferred;
    for (int index = 0; index < std::ssize(values_); ++index) {
      const Variable& variable = program_.variables[index];
      const bool isPlainGlobal = variable.storage == Storage::Global;
      if (variable.storage == Storage::Uniform || effects_.isFixed(index)) {
        if (variable.type.arraySize < kMinTableLength) values_[index] = terms_.named(variable);
      } else if (isPlainGlobal && variable.initializer != kNone &&
                 !program_.expressions[variable.initializer].isConstant) {
        deferred.push_back(index);
      } else if (isPlainGlobal && !variable.isFromPrelude) {  // Our own main() sets those of the prelude.
        declare(index);
      }
    }
    for (const int index : deferred) declare(index);
  }

  void declare(int index) {
    const Variable& variable = program_.variables[index];
    forget({index});
    store(index, variable.initializer == kNone ? terms_.zero(variable.type) : evaluate(variable.initializer));
  }

  void store(int variable, int term) {
    const Type& type = program_.variables[variable].type;
    values_[variable] = term != kNone && terms_[term].type == type && !type.isArray() ? term : kNone;
  }

  void forget(const std::set<int>& variables) {
    for (const int variable : variables) values_[variable] = kNone;
  }

  std::set<int> writtenIn(Span span) {
    std::set<int> variables = effects_.writtenIn(span);
    nodes_ += std::ssize(variables);
    return variables;
  }

  /// Counts one more node, and returns whether it is within the limits.
  bool mayGoDeeper() {
    hasGivenUp_ |= ++nodes_ > kMaxFollowedNodes || depth_ > kMaxFollowedDepth;
    return !hasGivenUp_;
  }

  void run(int index) {
    if (!mayGoDeeper()) return;
    ++depth_;
    const Statement& statement = program_.statements[index];
    if (statement.kind == StatementKind::If) {
      runIf(statement);
    } else if (statement.kind == StatementKind::Loop) {
      runLoop(index);
    } else if (statement.kind == StatementKind::Switch) {
      runSwitch(statement);
    } else {
      for (const int variable : statement.variables) declare(variable);
      for (const int expression : statement.expressions) lastValue_ = evaluate(expression);
      for (const int child : statement.children) run(child);
    }
    --depth_;
  }

  /// Follows both sides of a branch, which lie within `span`, and merges what they have written.
  template <typename Follow>
  void branch(int condition, Span span, Follow follow) {
    std::map<int, int> otherSide;
    for (const int variable : writtenIn(span)) otherSide[variable] = values_[variable];
    follow(0);
    for (auto& [variable, value] : otherSide) std::swap(value, values_[variable]);
    follow(1);
    for (const auto& [variable, value] : otherSide)
      values_[variable] = terms_.select(condition, value, values_[variable]);
  }

  void runIf(const Statement& statement) {
    branch(evaluate(statement.expressions.front()), statement.tokens, [&](std::size_t side) {
      if (side < statement.children.size()) run(statement.children[side]);
    });
  }

  /// Whatever the loop writes is unknown wherever a jump can arrive, so one pass over it is enough.
  void runLoop(int index) {
    const Statement& loop = program_.statements[index];
    const LoopParts parts = partsOf(program_, loop);
    if (parts.start != kNone) run(parts.start);
    const std::set<int> written =
        writtenIn({parts.start == kNone ? loop.tokens.first : program_.statements[parts.start].tokens.last,
                   loop.tokens.last});
    const double iterations = ranges_.maxIterations(index);
    const double outerRuns =
        std::exchange(runs_, runs_ * (std::isfinite(iterations) ? iterations : kTypicalIterations));
    forget({loop.variables.begin(), loop.variables.end()});
    for (const int expression : {parts.condition, parts.step}) {
      forget(written);
      if (expression != kNone) evaluate(expression);
    }
    forget(written);
    // In a loop that the driver unrolls, it folds the counter into constants, with other rounding.
    // A counter that is large beside its stride is rounded too much to tell the iteration.
    if (const auto steps = ranges_.stepsOf(index);
        steps && isLongLoop(ranges_, index) && iterations <= kMaxPrecomputedLoopLength &&
        std::abs(steps->first / steps->stride) <= kMaxPrecomputedLoopLength &&
        mayIterate(kMaxPrecomputedLoopLength)) {
      values_[steps->variable] =
          terms_.counter(index, program_.variables[steps->variable].type, steps->first, steps->stride);
    }
    run(parts.body);
    forget(written);
    runs_ = outerRuns;
  }

  void runSwitch(const Statement& statement) {
    evaluate(statement.expressions.front());
    std::set<int> written = writtenIn(statement.tokens);
    for (const int child : program_.statements[statement.children.front()].children) {
      const Statement& part = program_.statements[child];
      if (part.kind == StatementKind::Label) forget(written);
      written.insert(part.variables.begin(), part.variables.end());  // A later label skips the initializer.
      run(child);
    }
    forget(written);
  }

  bool mayIterate(double iterations) {
    if (iterations_ + iterations > kMaxPrecomputedIterations) return false;
    iterations_ += iterations;
    return true;
  }

  int evaluate(int index) {
    if (!mayGoDeeper()) return kNone;
    ++depth_;
    const Expression& expression = program_.expressions[index];
    const Progress before = {totalCost_, savedCost_, contexts_.size()};
    totalCost_ += runs_ * costOf(program_, expression);
    const int term = evaluateKind(index, before);
    if (isOpaqueCall(expression)) offer(index, term, before);
    --depth_;
    return term;
  }

  /// Precomputes the expression if that is possible and cheaper.
  void offer(int index, int term, Progress before) {
    if (term == kNone || effects_.areIn(index)) return;
    const UniformTerm& found = terms_[term];
    const double readCost =
        found.type.rows * found.type.columns * (found.loop == kNone ? kUniformReadCost : kArrayReadCost);
    if (!found.type.isNumeric() || found.type.base != BaseType::Float || found.cost < 2 * readCost) return;
    contexts_.resize(before.contexts);
    dropParts(index);
    contexts_[context_].terms[index] = term;
    savedCost_ = before.savedCost + totalCost_ - before.totalCost - runs_ * readCost;
  }

  void dropParts(int expression) {
    contexts_[context_].terms.erase(expression);
    contexts_[context_].callees.erase(expression);
    for (const int operand : program_.expressions[expression].operands) dropParts(operand);
  }

  int evaluateKind(int index, Progress before) {
    const Expression& expression = program_.expressions[index];
    if (expression.kind == ExpressionKind::Variable) return values_[expression.symbol];
    if (expression.kind == ExpressionKind::Parenthesized) return evaluate(expression.operands.front());
    const std::string& key = program_.keyText(expression);
    if (expression.kind == ExpressionKind::Ternary || key == "&&" || key == "||")
      return evaluateConditional(index);
    const std::vector<int> operands = evaluateOperands(expression);
    if (key == ",") return operands.back();
    if (expression.kind == ExpressionKind::Call) return evaluateCall(index, operands, before);
    if (expression.kind == ExpressionKind::Assignment) {
      assign(expression.operands.front(), key,
             key == "=" || operands.front() != kNone ? operands.back() : kNone);
      const Expression& target = program_.operand(expression, 0);
      return target.kind == ExpressionKind::Variable ? values_[target.symbol] : kNone;
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!isIncrement(program_, expression) && directionOf(program_, expression, i) == Direction::In)
        continue;
      assign(expression.operands[i], "=", kNone);
      return kNone;
    }
    return terms_.apply(expression, operands);
  }

  /// A driver may read an operand before or after the side effects of a later one.
  std::vector<int> evaluateOperands(const Expression& expression) {
    std::vector<int> operands;
    std::size_t unsure = 0;
    for (const int operand : expression.operands) {
      if (effects_.areIn(operand)) unsure = operands.size();
      operands.push_back(evaluate(operand));
    }
    std::fill_n(operands.begin(), unsure, kNone);
    return operands;
  }

  int evaluateConditional(int index) {
    const Expression& expression = program_.expressions[index];
    std::vector<int> operands = {evaluate(expression.operands.front())};
    branch(kNone, expression.tokens, [&](std::size_t side) {
      if (side + 1 < expression.operands.size()) operands.push_back(evaluate(expression.operands[side + 1]));
    });
    return effects_.areIn(index) ? kNone : terms_.apply(expression, operands);
  }

  void assign(int target, const std::string& op, int value) {
    const int variable = variableBehind(program_, target);
    if (variable == kNone) return;  // The driver reports this.
    std::string path;
    for (const Expression* part = &program_.expressions[target]; part->kind != ExpressionKind::Variable;
         part = &program_.operand(*part, 0)) {
      if (part->kind == ExpressionKind::Index) return store(variable, kNone);
      if (part->kind != ExpressionKind::Parenthesized)
        path.insert(0, '.' + mangledName(Role::Member, program_.keyText(*part)));
    }
    store(variable,
          path.empty() && op == "=" ? value : terms_.update(values_[variable], path + ' ' + op, value));
  }

  int evaluateCall(int index, const std::vector<int>& arguments, Progress before) {
    const Expression& call = program_.expressions[index];
    const Function& function = program_.functions[call.symbol];
    if (function.body == kNone) return kNone;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Variable& parameter = program_.variables[function.parameters[i]];
      store(function.parameters[i],
            parameter.direction == Direction::Out ? terms_.zero(parameter.type) : arguments[i]);
    }
    const int caller = std::exchange(context_, static_cast<int>(contexts_.size()));
    contexts_[caller].callees[index] = context_;
    contexts_.push_back({.function = call.symbol});
    const Statement& body = program_.statements[function.body];
    const double costBefore = totalCost_;
    run(function.body);
    context_ = caller;

    const bool endsInReturn =
        !body.children.empty() && program_.statements[body.children.back()].kind == StatementKind::Return;
    const bool isKnown = endsInReturn && !returnsEarly_[call.symbol] && lastValue_ != kNone &&
                         terms_[lastValue_].type == call.type;
    if (returnsEarly_[call.symbol]) forget(writtenIn(body.tokens));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (directionOf(program_, call, i) != Direction::In)
        assign(call.operands[i], "=", values_[function.parameters[i]]);
    }
    if (isKnown) return lastValue_;
    const int term = wholeCall(index, arguments, (totalCost_ - costBefore) / runs_);
    offer(index, term, before);
    return term;
  }

  /// A result that comes from loops, arrays or early returns is still a term if all that the function reads
  /// is.
  int wholeCall(int index, const std::vector<int>& arguments, double cost) {
    const Expression& call = program_.expressions[index];
    const SideEffects::Summary& summary = effects_.of(call.symbol);
    if (effects_.areIn(index) || summary.takesDerivatives) return kNone;
    std::map<int, int> globals;
    for (const int global : summary.usedGlobals) globals[global] = values_[global];
    nodes_ += std::ssize(globals);
    const int term = terms_.call(call, arguments, globals, summary.readsUniforms, cost);
    if (term == kNone) return kNone;
    const auto [bound, isNew] = iterationBounds_.try_emplace(call.symbol);
    if (isNew) {
      bound->second = maxTotalIterations(program_, ranges_, call.symbol);
      nodes_ += std::ssize(program_.statements);
    }
    return mayIterate(bound->second) ? term : kNone;
  }

  const Program& program_;
  const Ranges& ranges_;
  const SideEffects effects_;
  UniformTerms& terms_;
  std::vector<int> values_;  // This has the term of each variable.
  std::vector<bool> returnsEarly_;
  std::map<int, double> iterationBounds_;  // The key is the function.
  std::vector<CallContext> contexts_;
  int context_ = 0;
  int lastValue_ = kNone;  // This is the value of the last statement that ran.
  double runs_ = 1;        // This estimates how often the current code runs for one pixel.
  double totalCost_ = 0;
  double savedCost_ = 0;
  double iterations_ = 0;
  std::int64_t nodes_ = 0;
  int depth_ = 0;
  bool hasGivenUp_ = false;
};

}  // namespace

UniformWork findUniformWork(const Program& program, const Ranges& ranges, int entry, UniformTerms& terms) {
  return UniformWorkFinder(program, ranges, entry, terms).find(entry);
}

}  // namespace mainimage::glsl
