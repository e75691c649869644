#include <algorithm>
#include <utility>

#include "compat/glsl/analysis/data_flow.h"
#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

// This bounds the number of cells and variables visited. It is far more than real shaders need.
constexpr std::size_t kMaxWork = 4'000'000;

bool isShaderOutput(const Variable& variable) {
  return variable.storage == Storage::Output || (variable.isFromPrelude && variable.name == "gl_FragColor");
}

bool startsUninitialized(const Variable& variable) {
  if (variable.storage == Storage::Parameter) return variable.direction == Direction::Out;
  if (variable.initializer != kNone || variable.storage == Storage::Uniform ||
      variable.storage == Storage::Input)
    return false;
  return isShaderOutput(variable) || !variable.isFromPrelude;
}

}  // namespace

UninitializedUses findUninitializedUses(const Program& program, int entry, Strictness strictness,
                                        bool isImagePass) {
  return DataFlow(program, strictness).run(entry, isImagePass);
}

DataFlow::DataFlow(const Program& program, Strictness strictness)
    : program_(program),
      isSound_(strictness == Strictness::Sound),
      ranges_(program),
      summaries_(program.functions.size()) {
  const std::vector<bool> isUsed = program.findUsedVariables();
  for (int index = 0; index < std::ssize(program.variables); ++index) {
    const Variable& variable = program.variables[index];
    const bool isGlobal = variable.storage == Storage::Global || variable.storage == Storage::Output;
    if (!isGlobal || !isUsed[index] || !startsUninitialized(variable)) continue;
    globals_.push_back(index);
    start(index, true);
  }
  globalsOnEntry_ = state_;
}

UninitializedUses DataFlow::run(int entry, bool isImagePass) && {
  const std::set<int> reachable = program_.reachableFrom({entry});
  for (const int function : calleesFirst(program_)) {
    if (program_.functions[function].body != kNone && (isSound_ || reachable.contains(function)))
      summarize(function);
  }
  runEntry(entry, isImagePass);

  // A variable that was too large to track is assumed to be read while uninitialized.
  for (int index = 0; isSound_ && index < std::ssize(program_.variables); ++index) {
    const Variable& variable = program_.variables[index];
    if (startsUninitialized(variable) && (work_ > kMaxWork || cellCount(program_, variable.type) == 0))
      reads_.try_emplace(index, UninitializedRead{index});
  }
  UninitializedUses uses{.missingReturns = std::move(missingReturns_)};
  std::ranges::sort(uses.missingReturns);
  for (const auto& entryOfVariable : reads_) uses.reads.push_back(entryOfVariable.second);
  return uses;
}

void DataFlow::summarize(int function) {
  const Function& definition = program_.functions[function];
  summary_ = {};
  if (work_ <= kMaxWork) state_ = globalsOnEntry_;
  for (const int parameter : definition.parameters)
    start(parameter, program_.variables[parameter].direction != Direction::Out);
  walk(definition.body);

  const bool mayReachEnd = work_ > kMaxWork ? isSound_ : state_.isReached();
  if (mayReachEnd && definition.returnType.base != BaseType::Void) missingReturns_.push_back(function);
  if (work_ > kMaxWork) return;
  summary_.exits.ifTrue.merge(state_);
  if (definition.returnType == Type{BaseType::Bool}) summary_.exits.ifFalse.merge(state_);
  join(summary_.exits);
  for (const int parameter : definition.parameters) {
    if (isSound_ && program_.variables[parameter].direction == Direction::Out) use(state_.of(parameter));
  }
  summaries_[function] = std::move(summary_);
}

void DataFlow::runEntry(int entry, bool isImagePass) {
  state_ = CellState();
  for (const int global : globals_) start(global, false);
  for (const Variable& variable : program_.variables) {
    if (variable.storage == Storage::Global && variable.initializer != kNone)
      use(evaluate(variable.initializer));
  }
  const std::vector<int>& parameters = program_.functions[entry].parameters;
  std::vector<Access> targets(parameters.size());
  std::vector<int> outputs;
  std::ranges::copy_if(globals_, std::back_inserter(outputs),
                       [&](int global) { return isShaderOutput(program_.variables[global]); });
  if (!parameters.empty() && program_.variables[parameters[0]].type == Type{BaseType::Float, 4}) {
    targets[0] = {.variable = parameters[0], .choices = {{0, 1, 2, 3}}};
    outputs.push_back(parameters[0]);
  }
  Cells result;
  join(apply(entry, std::vector<Cells>(parameters.size()), targets, result));
  use(result);
  for (const int output : outputs) {
    Cells color = state_.of(output);
    if (isImagePass && color.size() == 4) color.pop_back();
    // A buffer's readers may not use every component.
    for (Cell& cell : color) cell.isCertain &= isImagePass;
    use(color);
  }
}

void DataFlow::walk(int statement) {
  const Statement& walked = program_.statements[statement];
  work_ += state_.size() + 1;
  if (!state_.isReached() || work_ > kMaxWork) return;
  switch (walked.kind) {
    case StatementKind::If: return walkIf(walked);
    case StatementKind::Loop: return walkLoop(statement);
    case StatementKind::Switch: return walkSwitch(walked);
    case StatementKind::Jump: return walkJump(walked);
    case StatementKind::Return: return walkReturn(walked);
    case StatementKind::Discard: state_ = CellState::unreached(); return;
    default: break;
  }
  for (const int variable : walked.variables) declare(variable);
  for (const int expression : walked.expressions) evaluate(expression);
  for (const int child : walked.children) walk(child);
  for (const int child : walked.children) {
    for (const int local : program_.statements[child].variables) state_.set(local, {});
  }
}

void DataFlow::walkIf(const Statement& statement) {
  Fork fork = test(statement.expressions[0]);
  ++conditionDepth_;
  for (std::size_t i = 0; i < statement.children.size(); ++i) {
    CellState& branch = i == 0 ? fork.ifTrue : fork.ifFalse;
    state_ = std::move(branch);
    walk(statement.children[i]);
    branch = std::move(state_);
  }
  --conditionDepth_;
  join(std::move(fork));
}

void DataFlow::walkLoop(int statement) {
  const LoopParts loop = partsOf(program_, program_.statements[statement]);
  if (loop.start != kNone) walk(loop.start);
  CellState after = CellState::unreached();
  const auto testCondition = [&](bool mayEnd) {
    if (loop.condition == kNone) return;
    Fork fork = test(loop.condition);
    if (mayEnd) after.merge(fork.ifFalse);
    state_ = std::move(fork.ifTrue);
  };
  if (loop.testsFirst) testCondition(!ranges_.isEntered(statement));
  jumps_.emplace_back();
  walk(loop.body);
  state_.merge(jumps_.back().continued);
  after.merge(jumps_.back().broken);
  jumps_.pop_back();
  if (loop.step != kNone) evaluate(loop.step);
  testCondition(true);
  state_ = std::move(after);
}

void DataFlow::walkSwitch(const Statement& statement) {
  use(evaluate(statement.expressions[0]));
  const CellState before = std::exchange(state_, CellState::unreached());
  bool hasDefault = false;
  jumps_.push_back({.isSwitch = true});
  ++conditionDepth_;
  for (const int child : program_.statements[statement.children[0]].children) {
    const Statement& part = program_.statements[child];
    if (part.kind == StatementKind::Label) {
      hasDefault |= part.expressions.empty();
      state_.merge(before);
    }
    walk(child);
  }
  --conditionDepth_;
  state_.merge(jumps_.back().broken);
  jumps_.pop_back();
  if (!hasDefault) state_.merge(before);
}

void DataFlow::walkJump(const Statement& statement) {
  const bool breaks = program_.tokens[statement.tokens.first].is("break");
  const auto target = std::find_if(jumps_.rbegin(), jumps_.rend(),
                                   [&](const Jumps& jumps) { return breaks || !jumps.isSwitch; });
  if (target != jumps_.rend()) (breaks ? target->broken : target->continued).merge(state_);
  state_ = CellState::unreached();
}

// A bool function has separate exit states for true and false, so a caller that branches on the result knows
// which `out` parameters are written in each branch.
void DataFlow::walkReturn(const Statement& statement) {
  if (!statement.expressions.empty() &&
      program_.functions[statement.function].returnType == Type{BaseType::Bool}) {
    const Fork fork = test(statement.expressions[0]);
    summary_.exits.ifTrue.merge(fork.ifTrue);
    summary_.exits.ifFalse.merge(fork.ifFalse);
  } else {
    const Cells value = statement.expressions.empty() ? Cells() : evaluate(statement.expressions[0]);
    summary_.result = summary_.result ? mergeCells(*summary_.result, value) : value;
    summary_.exits.ifTrue.merge(state_);
  }
  state_ = CellState::unreached();
}

void DataFlow::declare(int variable) {
  const Variable& declared = program_.variables[variable];
  if (declared.initializer == kNone) return start(variable, false);
  Cells value = evaluate(declared.initializer);
  if (std::ssize(value) != cellCount(program_, declared.type)) use(std::exchange(value, {}));
  state_.set(variable, std::move(value));
}

void DataFlow::start(int variable, bool isFromCaller) {
  Cells cells(work_ > kMaxWork ? 0 : cellCount(program_, program_.variables[variable].type));
  work_ += cells.size();
  for (int i = 0; i < std::ssize(cells); ++i)
    cells[i] = {.origin = variable, .component = i, .isFromCaller = isFromCaller};
  state_.set(variable, std::move(cells));
}

}  // namespace mainimage::glsl
