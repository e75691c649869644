#include "compat/formats/sketch/interpreter.h"

#include <span>
#include <utility>

namespace mainimage::p5 {
namespace {

constexpr std::size_t kMaxSteps = 1'000'000;
constexpr std::size_t kMaxFormulaCost = 3000;
constexpr int kMaxDepth = 400;

Value operated(const std::string& operation, const Value& a, const Value& b) {
  return {a.number && b.number ? calculate(operation, std::array{*a.number, *b.number}) : std::nullopt};
}

std::optional<double> constantOf(const Value& value) {
  return value.number ? value.number->constant() : std::nullopt;
}

std::optional<Formula> truthOf(const Value& value) {
  return value.object != nullptr || value.function != nullptr ? std::optional<Formula>(1) : value.number;
}

std::optional<Formula> negated(const std::optional<Formula>& condition) {
  return condition ? std::optional(choose(*condition, 0, 1)) : std::nullopt;
}

Value* elementOf(Object& list, const Value& index) {
  const double at = constantOf(index).value_or(-1);
  return at >= 0 && at < static_cast<double>(list.elements.size())
             ? &list.elements[static_cast<std::size_t>(at)]
             : nullptr;
}

/// Returns the increase per frame and per second, if `amount` is a constant or is linear in deltaTime.
std::optional<std::array<double, 2>> ratesOf(const Formula& amount) {
  constexpr auto kDelta = static_cast<std::size_t>(Quantity::SecondsSinceLastFrame);
  for (std::size_t index = 0; index < kQuantityCount; ++index) {
    if (index != kDelta && amount.reads(static_cast<Quantity>(index))) return std::nullopt;
  }
  const auto after = [&](double seconds) {
    Quantities quantities{};
    quantities[kDelta] = seconds;
    return amount.evaluate(quantities);
  };
  if (after(2) - after(1) != after(1) - after(0)) return std::nullopt;
  return std::array{after(0), after(1) - after(0)};
}

}  // namespace

std::optional<std::vector<Formula>> numbersOf(const Values& values) {
  std::vector<Formula> numbers;
  for (const Value& value : values) {
    if (!value.number) return std::nullopt;
    numbers.push_back(*value.number);
  }
  return numbers;
}

void Interpreter::run(const Node& script) {
  Scope& globals = newScope(nullptr);
  try {
    execute(script, globals);
    call(globals.variables["preload"], {});
    call(globals.variables["setup"], {});
    startDrawing();
    call(globals.variables["draw"], {});
  } catch (const StepLimitReached&) {
    // The uniforms that were not reached stay unset.
  }
}

void Interpreter::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxSteps || depth_ > kMaxDepth) throw StepLimitReached();
}

void Interpreter::startDrawing() {
  isDrawing_ = true;
  persistentObjects_ = objects_.size();
  for (Object& object : objects_) object.isOpaque |= carried_.objects.contains(object.id);
  for (Scope& scope : scopes_) {
    scope.outlivesFrame = true;
    for (auto& [name, value] : scope.variables) {
      if (carried_.variables.contains(name)) value = {};
      const auto counter = carried_.counters.find(name);
      if (counter == carried_.counters.end() || !value.number) continue;
      value.number = *value.number + counter->second[0] * Formula(Quantity::Frame);
      // The current frame's time step is left out, because draw() adds it.
      if (counter->second[1] != 0)
        value.number = *value.number +
                       counter->second[1] * (Formula(Quantity::Seconds) - Quantity::SecondsSinceLastFrame);
    }
  }
  carried_.counters.clear();
}

Scope& Interpreter::newScope(Scope* parent) {
  spend(2);
  return scopes_.emplace_back(Scope{parent});
}

Value Interpreter::newObject(Object object) {
  spend(4 + object.elements.size());
  object.id = objects_.size();
  return {.object = &objects_.emplace_back(std::move(object))};
}

Interpreter::Flow Interpreter::execute(const Node& node, Scope& scope) {
  spend(1);
  switch (node.kind) {
    case Syntax::Declare: scope.variables[node.text] = evaluate(node.children[0], scope); return Flow::Normal;
    case Syntax::Block: return executeSequence(node, newScope(&scope));
    case Syntax::Sequence: return executeSequence(node, scope);
    case Syntax::For: return executeFor(node, newScope(&scope));
    case Syntax::ForOf: return executeForOf(node, newScope(&scope));
    case Syntax::If: {
      const std::optional<Formula> condition = truthOf(evaluate(node.children[0], scope));
      const Flow flow = executeUnder(condition, node.children[1], scope);
      return flow == Flow::Normal ? executeUnder(negated(condition), node.children[2], scope) : flow;
    }
    case Syntax::Return: returned_ = evaluate(node.children[0], scope); return Flow::Return;
    case Syntax::Break: return Flow::Break;
    case Syntax::Continue: return Flow::Continue;
    default: evaluate(node, scope); return Flow::Normal;
  }
}

Interpreter::Flow Interpreter::executeSequence(const Node& node, Scope& scope) {
  for (const Node& statement : node.children) {  // A function may be called above its definition.
    if (statement.kind == Syntax::Declare && statement.children[0].kind == Syntax::Function)
      execute(statement, scope);
  }
  Flow flow = Flow::Normal;
  ++depth_;
  for (std::size_t i = 0; i < node.children.size() && flow == Flow::Normal; ++i)
    flow = execute(node.children[i], scope);
  --depth_;
  return flow;
}

Interpreter::Flow Interpreter::executeFor(const Node& node, Scope& scope) {
  for (execute(node.children[0], scope);; execute(node.children[2], scope)) {
    const std::optional<double> continues = constantOf(evaluate(node.children[1], scope));
    if (!continues) {
      executeUnder(std::nullopt, node.children[2], scope);
      return executeUnder(std::nullopt, node.children[3], scope);
    }
    const Flow flow = *continues == 0 ? Flow::Break : execute(node.children[3], scope);
    if (flow == Flow::Break || flow == Flow::Return) return flow == Flow::Break ? Flow::Normal : flow;
  }
}

Interpreter::Flow Interpreter::executeForOf(const Node& node, Scope& scope) {
  const Object* list = evaluate(node.children[0], scope).object;
  scope.variables[node.text] = {};
  if (list == nullptr || list->isOpaque) return executeUnder(std::nullopt, node.children[1], scope);
  spend(list->elements.size());
  for (const Value& element : Values(list->elements)) {
    scope.variables[node.text] = element;
    const Flow flow = execute(node.children[1], scope);
    if (flow == Flow::Break || flow == Flow::Return) return flow == Flow::Break ? Flow::Normal : flow;
  }
  return Flow::Normal;
}

Interpreter::Flow Interpreter::executeUnder(const std::optional<Formula>& condition, const Node& node,
                                            Scope& scope) {
  return runUnder(condition, [&] { return execute(node, scope); });
}

Value Interpreter::evaluateUnder(const std::optional<Formula>& condition, const Node& node, Scope& scope) {
  Value value;
  runUnder(condition, [&] {
    value = evaluate(node, scope);
    return Flow::Normal;
  });
  return value;
}

Interpreter::Flow Interpreter::runUnder(const std::optional<Formula>& condition,
                                        const std::function<Flow()>& run) {
  ++depth_;
  Flow flow = Flow::Normal;
  if (condition && condition->constant()) {
    if (condition->constant() != 0.0) flow = run();
  } else {
    const std::optional<Formula> outer = guard_;
    const bool isKnown = outer && condition && outer->cost() < kMaxFormulaCost;
    guard_ = isKnown ? std::optional(choose(*outer, *condition, 0)) : std::nullopt;
    // After a jump that may or may not be taken, the rest of the function may or may not run.
    const bool jumps = run() != Flow::Normal || (isKnown && !guard_);
    guard_ = jumps ? std::nullopt : outer;
  }
  --depth_;
  return flow;
}

Value Interpreter::evaluate(const Node& node, Scope& scope) {
  ++depth_;
  spend(1);
  Value value = compute(node, scope);
  --depth_;
  return value.number && value.number->cost() > kMaxFormulaCost ? Value() : value;
}

Value Interpreter::compute(const Node& node, Scope& scope) {
  switch (node.kind) {
    case Syntax::Number: return {node.number};
    case Syntax::Text: return {.text = &node.text};
    case Syntax::Name: return lookUp(node.text, scope);
    case Syntax::Function: return {.function = &node, .closure = &scope};
    case Syntax::Member: return memberOf(evaluate(node.children[0], scope), node);
    case Syntax::Call: return callByName(node, scope);
    case Syntax::Assign: return assign(node, scope);
    case Syntax::Ternary: return computeTernary(node, scope);
    case Syntax::Binary: return computeBinary(node, scope);
    case Syntax::List: return newObject({.elements = evaluateAll(node, 0, scope), .isList = true});
    case Syntax::Record: {
      Object record;
      for (const Node& field : node.children) record.fields[field.text] = evaluate(field.children[0], scope);
      return newObject(std::move(record));
    }
    default: break;
  }
  const Values operands = evaluateAll(node, 0, scope);
  if (operands.size() != node.children.size()) return {};
  switch (node.kind) {
    case Syntax::Unary:
      return node.text == "!" ? Value{negated(truthOf(operands[0]))} : operated(node.text, {0}, operands[0]);
    case Syntax::Index: {
      Object* list = operands[0].object;
      const Value* element = list == nullptr || list->isOpaque ? nullptr : elementOf(*list, operands[1]);
      return element == nullptr ? Value() : *element;
    }
    default: return {};
  }
}

Value Interpreter::computeBinary(const Node& node, Scope& scope) {
  const Value left = evaluate(node.children[0], scope);
  if (node.text != "&&" && node.text != "||")
    return operated(node.text, left, evaluate(node.children[1], scope));
  const std::optional<Formula> continues = node.text == "&&" ? truthOf(left) : negated(truthOf(left));
  if (const std::optional<double> settled = constantOf({continues}))
    return *settled != 0 ? evaluate(node.children[1], scope) : left;
  return operated(node.text, left, evaluateUnder(continues, node.children[1], scope));
}

Value Interpreter::computeTernary(const Node& node, Scope& scope) {
  const std::optional<Formula> condition = truthOf(evaluate(node.children[0], scope));
  if (const std::optional<double> settled = constantOf({condition}))
    return evaluate(node.children[*settled != 0 ? 1 : 2], scope);
  const std::optional<Formula> a = evaluateUnder(condition, node.children[1], scope).number;
  const std::optional<Formula> b = evaluateUnder(negated(condition), node.children[2], scope).number;
  return condition && a && b ? Value{choose(*condition, *a, *b)} : Value();
}

Values Interpreter::evaluateAll(const Node& node, std::size_t first, Scope& scope) {
  Values values;
  for (const Node& child : std::span(node.children).subspan(first)) {
    const bool isSpread = child.kind == Syntax::Spread;
    const Value value = evaluate(isSpread ? child.children[0] : child, scope);
    if (isSpread && value.object != nullptr && !value.object->isOpaque) {
      spend(value.object->elements.size());
      values.insert(values.end(), value.object->elements.begin(), value.object->elements.end());
    } else {
      values.push_back(value);
    }
  }
  return values;
}

Value Interpreter::lookUp(const std::string& name, Scope& scope) {
  for (Scope* outer = &scope; outer != nullptr; outer = outer->parent) {
    if (const auto found = outer->variables.find(name); found != outer->variables.end()) return found->second;
  }
  return {builtInNumber(name, isDrawing_)};
}

Value Interpreter::memberOf(const Value& owner, const Node& node) {
  // This covers Math.PI, window.innerWidth, p.width in instance mode, and the size of a canvas.
  if (owner.object == nullptr) return {builtInNumber(node.text, isDrawing_)};
  if (owner.object->isOpaque) return {};
  if (owner.object->isList && node.text == "length")
    return {static_cast<double>(owner.object->elements.size())};
  const auto field = owner.object->fields.find(node.text);
  return field == owner.object->fields.end() ? Value() : field->second;
}

Value Interpreter::assign(const Node& node, Scope& scope) {
  const Node& target = node.children[0];
  const Value operand = evaluate(node.children[1], scope);
  Value* place = nullptr;
  if (target.kind == Syntax::Name) {
    Scope* owner = &scope;
    while (owner->parent != nullptr && !owner->variables.contains(target.text)) owner = owner->parent;
    if (owner->outlivesFrame) noteCarried(target.text, node.text, operand);
    place = &owner->variables[target.text];
  } else {
    place = placeOf(target, scope);
  }
  if (place == nullptr) return {};
  *place = merged(*place, node.text == "=" ? operand : operated(node.text.substr(0, 1), *place, operand));
  if (place->number && place->number->cost() > kMaxFormulaCost) *place = {};
  return *place;
}

Value* Interpreter::placeOf(const Node& target, Scope& scope) {
  if (target.kind != Syntax::Member && target.kind != Syntax::Index) return nullptr;
  Object* owner = evaluate(target.children[0], scope).object;
  if (owner == nullptr) {
    const bool isHook = target.text == "preload" || target.text == "setup" || target.text == "draw";
    return isHook ? &scopes_.front().variables[target.text] : nullptr;
  }
  if (!mayChange(*owner)) return nullptr;
  if (target.kind == Syntax::Member) return &owner->fields[target.text];
  const Value index = evaluate(target.children[1], scope);
  if (constantOf(index) == static_cast<double>(owner->elements.size())) owner->elements.emplace_back();
  Value* element = elementOf(*owner, index);
  owner->isOpaque |= element == nullptr;
  return element;
}

void Interpreter::noteCarried(const std::string& name, const std::string& operation, const Value& operand) {
  const bool isStep =
      (operation == "+=" || operation == "-=") && operand.number && guard_ && guard_->constant();
  const auto rates =
      isStep ? ratesOf(operation == "+=" ? *operand.number : 0 - *operand.number) : std::nullopt;
  if (!rates) {
    carried_.variables.insert(name);
    return;
  }
  for (const int i : {0, 1}) carried_.counters[name][i] += (*rates)[i];
}

bool Interpreter::mayChange(Object& object) {
  if (object.id < persistentObjects_) carried_.objects.insert(object.id);
  return !object.isOpaque;
}

Value Interpreter::merged(const Value& old, const Value& value) const {
  if (guard_ && guard_->constant()) return value;
  return guard_ && old.number && value.number ? Value{choose(*guard_, *value.number, *old.number)} : Value();
}

Value Interpreter::call(const Value& function, const Values& arguments) {
  if (function.function == nullptr) return {};
  const std::vector<Node>& parts = function.function->children;
  Scope& scope = newScope(function.closure);
  for (std::size_t i = 0; i + 1 < parts.size(); ++i)
    scope.variables[parts[i].text] = i < arguments.size() ? arguments[i] : Value();
  const std::optional<Formula> outer = guard_;
  const bool returns = execute(parts.back(), scope) == Flow::Return && guard_;
  guard_ = outer;
  return returns ? returned_ : Value();
}

}  // namespace mainimage::p5
