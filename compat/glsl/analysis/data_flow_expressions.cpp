#include <algorithm>
#include <numeric>
#include <utility>

#include "compat/glsl/analysis/data_flow.h"
#include "compat/glsl/analysis/syntax.h"

namespace mainimage::glsl {
namespace {

std::vector<int> offsetsFrom(int first, int count) {
  std::vector<int> offsets(count);
  std::iota(offsets.begin(), offsets.end(), first);
  return offsets;
}

Cell cellAt(const Cells& cells, int offset) {
  return offset < std::ssize(cells) ? cells[offset] : Cell();
}

}  // namespace

Cells DataFlow::evaluate(int expression) {
  const Expression& node = program_.expressions[expression];
  if (node.isConstant || !state_.isReached()) return {};
  const std::vector<int>& operands = node.operands;
  switch (node.kind) {
    case ExpressionKind::Variable:
    case ExpressionKind::Parenthesized:
    case ExpressionKind::Index:
    case ExpressionKind::Member:
    case ExpressionKind::Swizzle: return read(access(expression), expression);
    case ExpressionKind::Constructor: return construct(node);
    case ExpressionKind::Ternary: return evaluateTernary(node);
    case ExpressionKind::Call: {
      Cells result;
      join(call(node, result));
      return result;
    }
    default: break;
  }
  const std::string& op = program_.keyText(node);
  if (op == "&&" || op == "||") {
    join(test(expression));
    return {};
  }
  if (op == ",") {
    evaluate(operands[0]);
    return evaluate(operands[1]);
  }
  if (node.kind == ExpressionKind::Assignment || isIncrement(program_, node)) {
    const Access target = access(operands[0]);
    if (op != "=") use(read(target, operands[0]));
    Cells value = operands.size() == 2 ? evaluate(operands[1]) : Cells();
    if (op != "=") use(std::exchange(value, {}));
    write(target, value);
    return value;
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    directionOf(program_, node, i) == Direction::Out ? write(access(operands[i]), {})
                                                     : use(evaluate(operands[i]));
  }
  return {};
}

DataFlow::Fork DataFlow::test(int expression) {
  const Expression& node = program_.expressions[expression = withoutParentheses(program_, expression)];
  Fork fork;
  if (node.value) {
    (node.value->front() != 0 ? fork.ifTrue : fork.ifFalse) = state_;
    return fork;
  }
  const std::string& op = program_.keyText(node);
  if (op == "!") {
    fork = test(node.operands[0]);
    std::swap(fork.ifTrue, fork.ifFalse);
  } else if (op == "&&" || op == "||") {
    const auto [continues, decides] =
        op == "&&" ? std::pair(&Fork::ifTrue, &Fork::ifFalse) : std::pair(&Fork::ifFalse, &Fork::ifTrue);
    const Fork first = test(node.operands[0]);
    state_ = first.*continues;
    ++conditionDepth_;
    fork = test(node.operands[1]);
    --conditionDepth_;
    (fork.*decides).merge(first.*decides);
  } else if (node.kind == ExpressionKind::Call && node.type == Type{BaseType::Bool}) {
    Cells result;
    fork = call(node, result);
  } else {
    use(evaluate(expression));
    fork = {state_, state_};
  }
  return fork;
}

Cells DataFlow::construct(const Expression& constructor) {
  const int count = cellCount(program_, constructor.type);
  Cells cells;
  for (const int operand : constructor.operands) {
    Cells part = evaluate(operand);
    part.resize(cellCount(program_, program_.expressions[operand].type));
    cells.insert(cells.end(), part.begin(), part.end());
  }
  if (constructor.type.isVector() && !cells.empty()) cells.resize(count, Cell(cells.front()));
  if (std::ssize(cells) != count) use(std::exchange(cells, {}));
  return cells;
}

Cells DataFlow::evaluateTernary(const Expression& ternary) {
  Fork fork = test(ternary.operands[0]);
  const auto evaluateBranch = [&](CellState& branch, int operand) {
    state_ = std::move(branch);
    Cells value = evaluate(operand);
    branch = std::move(state_);
    return value;
  };
  ++conditionDepth_;
  const Cells first = evaluateBranch(fork.ifTrue, ternary.operands[1]);
  const Cells second = evaluateBranch(fork.ifFalse, ternary.operands[2]);
  --conditionDepth_;
  join(std::move(fork));
  return mergeCells(first, second);
}

DataFlow::Fork DataFlow::call(const Expression& call, Cells& result) {
  std::vector<Cells> arguments(call.operands.size());
  std::vector<Access> targets(call.operands.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Direction direction = directionOf(program_, call, i);
    if (direction == Direction::In) arguments[i] = evaluate(call.operands[i]);
    if (direction != Direction::In) targets[i] = access(call.operands[i]);
    if (direction == Direction::InOut) arguments[i] = read(targets[i], isSound_ ? call.operands[i] : kNone);
  }
  return apply(call.symbol, arguments, targets, result);
}

DataFlow::Fork DataFlow::apply(int function, const std::vector<Cells>& arguments,
                               const std::vector<Access>& targets, Cells& result) {
  const std::optional<Summary>& summary = summaries_[function];
  if (!summary || !state_.isReached()) return {state_, state_};
  const std::vector<int>& parameters = program_.functions[function].parameters;
  const CellState before = state_;
  const auto inCallerTerms = [&](Cells cells) {
    work_ += cells.size();
    for (Cell& cell : cells) {
      if (cell.isWritten() || !cell.isFromCaller) continue;
      const std::size_t position = std::ranges::find(parameters, cell.origin) - parameters.begin();
      Cell resolved =
          cellAt(position < parameters.size() ? arguments[position] : before.of(cell.origin), cell.component);
      resolved.isCertain &= cell.isCertain;
      if (resolved.firstRead == kNone) resolved.firstRead = cell.firstRead;
      cell = resolved;
    }
    return cells;
  };
  for (const auto& entry : summary->uses) use(inCallerTerms({entry.second}));
  result = inCallerTerms(summary->result.value_or(Cells()));

  const auto leave = [&](const CellState& exit) {
    if (!exit.isReached()) return exit;
    state_ = before;
    work_ += globals_.size();
    for (const int global : globals_) {
      if (!exit.shares(globalsOnEntry_, global)) state_.set(global, inCallerTerms(exit.of(global)));
    }
    for (std::size_t i = 0; i < targets.size(); ++i)
      write(targets[i], isSound_ ? Cells() : inCallerTerms(exit.of(parameters[i])));
    return state_;
  };
  return {leave(summary->exits.ifTrue), leave(summary->exits.ifFalse)};
}

DataFlow::Access DataFlow::access(int expression) {
  const Expression& node = program_.expressions[expression = withoutParentheses(program_, expression)];
  if (node.kind == ExpressionKind::Index || node.kind == ExpressionKind::Member ||
      node.kind == ExpressionKind::Swizzle) {
    Access whole = access(node.operands[0]);
    narrow(whole, node);
    return whole;
  }
  Access whole{.choices = {offsetsFrom(0, cellCount(program_, node.type))}};
  work_ += whole.choices[0].size();
  if (node.kind == ExpressionKind::Variable) {
    whole.variable = node.symbol;
  } else {
    whole.temporary = evaluate(expression);
  }
  return whole;
}

void DataFlow::narrow(Access& access, const Expression& part) {
  const Type& owner = program_.operand(part, 0).type;
  const int count = cellCount(program_, part.type);
  std::vector<std::vector<int>> picks;
  if (part.kind == ExpressionKind::Swizzle) {
    picks.emplace_back();
    for (const char letter : program_.keyText(part)) picks[0].push_back(swizzleIndex(letter));
  } else if (part.kind == ExpressionKind::Member) {
    const std::vector<Field>& fields = program_.structs[owner.structure].fields;
    int first = 0;
    for (int i = 0; i < part.symbol; ++i) first += cellCount(program_, fields[i].type);
    picks = {offsetsFrom(first, count)};
  } else {
    use(evaluate(part.operands[1]));
    const Range index = ranges_.of(part.operands[1]);
    const double last = std::max(trackedLength(owner) - 1, 0);
    const auto end = static_cast<int>(std::clamp(index.highest, 0., last)) + 1;
    for (auto i = static_cast<int>(std::clamp(index.lowest, 0., last)); i < end; ++i)
      picks.push_back(offsetsFrom(i * count, count));
    access.isExact &= picks.size() == 1 && trackedLength(owner) == owner.length();
  }
  for (const std::vector<int>& offsets : std::exchange(access.choices, {})) {
    for (const std::vector<int>& pick : picks) {
      if (std::ranges::any_of(pick, [&](int i) { return i < 0 || i >= std::ssize(offsets); })) continue;
      std::vector<int>& picked = access.choices.emplace_back();
      for (const int i : pick) picked.push_back(offsets[i]);
    }
  }
}

Cells DataFlow::read(const Access& access, int expression) {
  const Cells& source = access.variable == kNone ? access.temporary : state_.of(access.variable);
  if (source.empty()) return {};
  Cells value;
  for (const std::vector<int>& offsets : access.choices) {
    Cells choice;
    for (const int offset : offsets) {
      Cell& cell = choice.emplace_back(cellAt(source, offset));
      if (cell.firstRead == kNone) cell.firstRead = expression;
    }
    if (isSound_) {
      use(choice);
      continue;
    }
    // A dynamic index most likely selects an element that is written, if there is one.
    if (value.empty()) value = choice;
    for (std::size_t i = 0; i < choice.size(); ++i) {
      if (choice[i].isWritten()) value[i] = {};
    }
  }
  return value;
}

void DataFlow::write(const Access& access, const Cells& value) {
  if (access.variable == kNone || (isSound_ && !access.isExact)) return;
  if (value.empty() && state_.of(access.variable).empty()) return;
  Cells cells = state_.of(access.variable);
  cells.resize(cellCount(program_, program_.variables[access.variable].type));
  for (const std::vector<int>& offsets : access.choices) {
    for (int i = 0; i < std::ssize(offsets) && offsets[i] < std::ssize(cells); ++i) {
      cells[offsets[i]] = cellAt(value, i);
      cells[offsets[i]].isCertain &= access.isExact;
    }
  }
  state_.set(access.variable, std::move(cells));
}

void DataFlow::use(const Cells& cells) {
  if (!state_.isReached()) return;
  for (Cell cell : cells) {
    if (cell.isWritten()) continue;
    cell.isCertain &= conditionDepth_ == 0;
    if (cell.isFromCaller) {
      Cell& known = summary_.uses.try_emplace({cell.origin, cell.component}, cell).first->second;
      if (cell.isCertain && !known.isCertain) known = cell;
    } else {
      const UninitializedRead found{cell.origin, cell.firstRead, cell.isCertain};
      UninitializedRead& known = reads_.try_emplace(cell.origin, found).first->second;
      if (found.isCertain && !known.isCertain) known = found;
    }
  }
}

void DataFlow::join(Fork fork) {
  state_ = std::move(fork.ifTrue);
  state_.merge(fork.ifFalse);
}

}  // namespace mainimage::glsl
