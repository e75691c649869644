#include <algorithm>
#include <filesystem>

#include "compat/formats/sketch/interpreter.h"
#include "compat/model/shader.h"

namespace mainimage::p5 {
namespace {

constexpr int kMaxListDepth = 8;
constexpr auto kShapes =
    std::to_array<std::string_view>({"rect", "square", "plane", "quad", "box", "sphere", "torus", "cylinder",
                                     "cone", "ellipsoid", "ellipse", "circle", "triangle", "model"});

bool isConstantNamed(const Node& call, std::string_view name) {
  return call.children.size() == 2 && call.children[1].text == name;
}

}  // namespace

Value Interpreter::callByName(const Node& node, Scope& scope) {
  const Node& callee = node.children[0];
  const bool isMethod = callee.kind == Syntax::Member;
  const Value owner = isMethod ? evaluate(callee.children[0], scope) : Value();
  Value function = isMethod ? memberOf(owner, callee) : evaluate(callee, scope);
  const Values arguments = evaluateAll(node, 1, scope);
  if (function.function != nullptr) return call(function, arguments);
  if (callee.text == "setUniform") {
    setUniform(owner, arguments);
    return {};
  }
  if (owner.object != nullptr) return callListMethod(callee.text, *owner.object, arguments);
  if (function.number) return function;  // For example millis() or pixelDensity().
  if (const auto numbers = numbersOf(arguments)) {
    const bool isOfMath = isMethod && callee.children[0].text == "Math";
    if (const auto result = calculate(callee.text, *numbers, anglesAreDegrees_ && !isOfMath)) return {result};
  }
  return callLibrary(callee.text, node, arguments);
}

Value Interpreter::callLibrary(const std::string& name, const Node& node, const Values& arguments) {
  const auto at = [&](std::size_t index) { return index < arguments.size() ? arguments[index] : Value{0}; };
  if (name == "p5") return call(at(0), {});
  if (name == "createVector") return newObject({.fields = {{"x", at(0)}, {"y", at(1)}, {"z", at(2)}}});
  if (name == "Float32Array" && at(0).object != nullptr) return at(0);
  if (name == "createShader") return newObject({});
  if (name == "loadShader" && at(1).text != nullptr)
    return newObject({.fragmentFile = std::filesystem::path(*at(1).text).filename()});
  if (name == "loadImage" && at(0).text != nullptr && std::ssize(sketch_.images) < kChannelCount) {
    const int index = static_cast<int>(sketch_.images.size());
    sketch_.images.push_back(*at(0).text);
    return newObject(
        {.fields = {{"width", {channelWidth(index)}}, {"height", {channelHeight(index)}}}, .image = index});
  }
  if (name == "createCanvas" && at(0).number && at(1).number && at(0).number->constant() &&
      at(1).number->constant())
    sketch_.canvas = {*at(0).number->constant(), *at(1).number->constant()};
  if (name == "angleMode") anglesAreDegrees_ = isConstantNamed(node, "DEGREES");
  if (name == "rectMode") rectsAreCentred_ = isConstantNamed(node, "CENTER");
  sketch_.isFilter |= name == "createFilterShader";
  hasShader_ = name != "resetShader" && (hasShader_ || name == "shader");
  if (hasShader_ && sketch_.shape.name.empty() && std::ranges::count(kShapes, name) > 0)
    noteShape(name, arguments);
  return {};
}

Value Interpreter::callListMethod(const std::string& name, Object& list, const Values& arguments) {
  const Value callback = arguments.empty() ? Value() : arguments[0];
  if (name == "array" && list.fields.contains("z") && !list.isOpaque)
    return newObject({.elements = {list.fields["x"], list.fields["y"], list.fields["z"]}, .isList = true});
  if (name == "flat") return {.object = &list};  // A uniform's value is flattened in any case.
  if (name == "map" || name == "forEach") {
    if (list.isOpaque) return {};
    Values results = list.elements;
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = call(callback, {results[i], {static_cast<double>(i)}});
    return newObject({.elements = std::move(results), .isList = true});
  }
  if (list.image || !mayChange(list)) return {};
  if (name == "push" && guard_ && guard_->constant()) {
    list.elements.insert(list.elements.end(), arguments.begin(), arguments.end());
  } else {
    list.isOpaque = true;  // Any other method may have changed it.
  }
  return {};
}

void Interpreter::setUniform(const Value& shader, const Values& arguments) {
  if (arguments.size() < 2 || arguments[0].text == nullptr) return;
  const std::string& file = shader.object == nullptr ? fragmentFile_ : shader.object->fragmentFile;
  if (!file.empty() && !fragmentFile_.empty() && file != fragmentFile_) return;

  SketchUniform value{.image = arguments[1].object == nullptr ? std::nullopt : arguments[1].object->image};
  if (!flatten(arguments[1], value.numbers)) value.numbers.clear();
  const auto [entry, isNew] = sketch_.uniforms.try_emplace(*arguments[0].text);
  const std::vector<Formula>& old = entry->second.numbers;
  for (std::size_t i = 0; i < value.numbers.size(); ++i) {
    // A uniform is 0 until the sketch first sets it.
    const Value chosen = merged(i < old.size() ? Value{old[i]}
                                : isNew        ? Value{0}
                                               : Value(),
                                {value.numbers[i]});
    if (chosen.number) {
      spend(chosen.number->cost() / 16);
      value.numbers[i] = *chosen.number;
    } else {
      value.numbers.clear();
    }
  }
  entry->second = std::move(value);
}

void Interpreter::noteShape(const std::string& name, const Values& arguments) {
  std::vector<Formula> numbers = numbersOf(arguments).value_or(std::vector<Formula>());
  const bool isRect = name == "rect" || name == "square";
  if (name == "square" && numbers.size() > 3) numbers.resize(3);  // The rest are corner radii.
  if (isRect && numbers.size() == 3) numbers.push_back(numbers[2]);
  if (isRect && rectsAreCentred_ && numbers.size() >= 4) {
    for (const int i : {0, 1}) numbers[i] = numbers[i] - numbers[i + 2] / 2;
  }
  sketch_.shape = {isRect ? "rect" : name, std::move(numbers)};
}

bool Interpreter::flatten(const Value& value, std::vector<Formula>& numbers, int depth) {
  spend(1 + (value.number ? value.number->cost() / 4 : 0));  // This also bounds the work of each frame.
  if (value.number) numbers.push_back(*value.number);
  if (value.object == nullptr) return value.number.has_value();
  if (!value.object->isList || value.object->isOpaque || depth > kMaxListDepth) return false;
  return std::ranges::all_of(value.object->elements,
                             [&](const Value& element) { return flatten(element, numbers, depth + 1); });
}

}  // namespace mainimage::p5
