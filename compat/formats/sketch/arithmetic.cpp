#include "compat/formats/sketch/interpreter.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace mainimage::p5 {
namespace {

constexpr double kPi = std::numbers::pi;
// GLSL's pow is undefined for a negative base.
constexpr const char* kPowerInGlsl =
    "(pow(abs({0}), {1}) * ({0} < 0.0 && mod({1}, 2.0) == 1.0 ? -1.0 : 1.0))";

struct Operator {
  std::size_t argumentCount;
  Formula::Operation operation;
};

const Operator* findOperator(std::string_view name) {
#define MAINIMAGE_OPERATOR(spelling, count, glsl, expression)                          \
  {                                                                                    \
    spelling, {                                                                        \
      count, {                                                                         \
        [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { \
          return (expression);                                                         \
        },                                                                             \
            glsl                                                                       \
      }                                                                                \
    }                                                                                  \
  }
  static const std::map<std::string_view, Operator> operators = {
      MAINIMAGE_OPERATOR("+", 2, "({0} + {1})", x + y),
      MAINIMAGE_OPERATOR("-", 2, "({0} - {1})", x - y),
      MAINIMAGE_OPERATOR("*", 2, "({0} * {1})", x * y),
      MAINIMAGE_OPERATOR("/", 2, "({0} / {1})", x / y),
      MAINIMAGE_OPERATOR("%", 2, "({0} - {1} * trunc({0} / {1}))", std::fmod(x, y)),
      MAINIMAGE_OPERATOR("**", 2, kPowerInGlsl, std::pow(x, y)),
      MAINIMAGE_OPERATOR("<", 2, "float({0} < {1})", x < y),
      MAINIMAGE_OPERATOR(">", 2, "float({0} > {1})", x > y),
      MAINIMAGE_OPERATOR("<=", 2, "float({0} <= {1})", x <= y),
      MAINIMAGE_OPERATOR(">=", 2, "float({0} >= {1})", x >= y),
      MAINIMAGE_OPERATOR("==", 2, "float({0} == {1})", x == y),
      MAINIMAGE_OPERATOR("===", 2, "float({0} == {1})", x == y),
      MAINIMAGE_OPERATOR("!=", 2, "float({0} != {1})", x != y),
      MAINIMAGE_OPERATOR("!==", 2, "float({0} != {1})", x != y),
      MAINIMAGE_OPERATOR("&&", 2, "({0} != 0.0 ? {1} : 0.0)", x != 0 ? y : x),
      MAINIMAGE_OPERATOR("||", 2, "({0} != 0.0 ? {0} : {1})", x != 0 ? x : y),
      MAINIMAGE_OPERATOR("sin", 1, "sin({0})", std::sin(x)),
      MAINIMAGE_OPERATOR("cos", 1, "cos({0})", std::cos(x)),
      MAINIMAGE_OPERATOR("tan", 1, "tan({0})", std::tan(x)),
      MAINIMAGE_OPERATOR("asin", 1, "asin({0})", std::asin(x)),
      MAINIMAGE_OPERATOR("acos", 1, "acos({0})", std::acos(x)),
      MAINIMAGE_OPERATOR("atan", 1, "atan({0})", std::atan(x)),
      MAINIMAGE_OPERATOR("atan2", 2, "atan({0}, {1})", std::atan2(x, y)),
      MAINIMAGE_OPERATOR("radians", 1, "radians({0})", x * kPi / 180),
      MAINIMAGE_OPERATOR("degrees", 1, "degrees({0})", x * 180 / kPi),
      MAINIMAGE_OPERATOR("abs", 1, "abs({0})", std::abs(x)),
      MAINIMAGE_OPERATOR("sign", 1, "sign({0})", (x > 0) - (x < 0)),
      MAINIMAGE_OPERATOR("floor", 1, "floor({0})", std::floor(x)),
      MAINIMAGE_OPERATOR("ceil", 1, "ceil({0})", std::ceil(x)),
      MAINIMAGE_OPERATOR("round", 1, "floor({0} + 0.5)", std::floor(x + 0.5)),
      MAINIMAGE_OPERATOR("int", 1, "trunc({0})", std::trunc(x)),
      MAINIMAGE_OPERATOR("trunc", 1, "trunc({0})", std::trunc(x)),
      MAINIMAGE_OPERATOR("float", 1, "{0}", x),
      MAINIMAGE_OPERATOR("fract", 1, "fract({0})", x - std::floor(x)),
      MAINIMAGE_OPERATOR("sqrt", 1, "sqrt({0})", std::sqrt(x)),
      MAINIMAGE_OPERATOR("sq", 1, "({0} * {0})", x * x),
      MAINIMAGE_OPERATOR("exp", 1, "exp({0})", std::exp(x)),
      MAINIMAGE_OPERATOR("log", 1, "log({0})", std::log(x)),
      MAINIMAGE_OPERATOR("pow", 2, kPowerInGlsl, std::pow(x, y)),
      MAINIMAGE_OPERATOR("min", 2, "min({0}, {1})", std::min(x, y)),
      MAINIMAGE_OPERATOR("max", 2, "max({0}, {1})", std::max(x, y)),
      MAINIMAGE_OPERATOR("mag", 2, "length(vec2({0}, {1}))", std::hypot(x, y)),
      MAINIMAGE_OPERATOR("hypot", 2, "length(vec2({0}, {1}))", std::hypot(x, y)),
      MAINIMAGE_OPERATOR("constrain", 3, "max(min({0}, {2}), {1})", std::max(std::min(x, z), y)),
      MAINIMAGE_OPERATOR("lerp", 3, "mix({0}, {1}, {2})", z * (y - x) + x),
      MAINIMAGE_OPERATOR("norm", 3, "(({0} - {1}) / ({2} - {1}))", (x - y) / (z - y))};
#undef MAINIMAGE_OPERATOR
  const auto found = operators.find(name);
  return found == operators.end() ? nullptr : &found->second;
}

Formula operate(std::string_view name, const Formula& a, const Formula& b = {}, const Formula& c = {}) {
  return {findOperator(name)->operation, a, b, c};
}

}  // namespace

std::optional<Formula> calculate(std::string_view name, std::span<const Formula> arguments,
                                 bool anglesAreDegrees) {
  const auto at = [&](std::size_t index) { return index < arguments.size() ? arguments[index] : Formula(); };
  if (name == "map" && arguments.size() >= 5) {
    const Formula mapped = operate("lerp", at(3), at(4), operate("norm", at(0), at(1), at(2)));
    if (at(5).constant() == 0.0) return mapped;
    return operate("constrain", mapped, operate("min", at(3), at(4)), operate("max", at(3), at(4)));
  }
  if (name == "dist" && arguments.size() == 4) return operate("mag", at(2) - at(0), at(3) - at(1));
  const Operator* found = findOperator(name);
  if (found == nullptr || found->argumentCount != arguments.size()) return std::nullopt;
  if (anglesAreDegrees && (name == "sin" || name == "cos" || name == "tan"))
    return operate(name, operate("radians", at(0)));
  const Formula result = operate(name, at(0), at(1), at(2));
  const bool givesAngle = name == "asin" || name == "acos" || name.starts_with("atan");
  return anglesAreDegrees && givesAngle ? operate("degrees", result) : result;
}

std::optional<Formula> builtInNumber(std::string_view name, bool isDrawing) {
  using Numbers = std::map<std::string_view, Formula>;
  static const Formula mouseY =
      choose(Quantity::HasPointer, Formula(Quantity::Height) - Quantity::PointerY, 0);
  static const Numbers constants = {{"PI", kPi},
                                    {"TWO_PI", 2 * kPi},
                                    {"TAU", 2 * kPi},
                                    {"HALF_PI", kPi / 2},
                                    {"QUARTER_PI", kPi / 4},
                                    {"true", 1},
                                    {"false", 0},
                                    {"pixelDensity", 1},
                                    {"displayDensity", 1},
                                    {"devicePixelRatio", 1},
                                    {"width", Quantity::Width},
                                    {"windowWidth", Quantity::Width},
                                    {"innerWidth", Quantity::Width},
                                    {"displayWidth", Quantity::Width},
                                    {"height", Quantity::Height},
                                    {"windowHeight", Quantity::Height},
                                    {"innerHeight", Quantity::Height},
                                    {"displayHeight", Quantity::Height}};
  static const Numbers changing = {{"frameCount", Formula(Quantity::Frame) + 1},
                                   {"millis", Formula(Quantity::Seconds) * 1000},
                                   {"deltaTime", Formula(Quantity::SecondsSinceLastFrame) * 1000},
                                   {"mouseX", Quantity::PointerX},
                                   {"winMouseX", Quantity::PointerX},
                                   {"mouseY", mouseY},
                                   {"winMouseY", mouseY},
                                   {"mouseIsPressed", Quantity::IsPressed}};
  if (const auto found = constants.find(name); found != constants.end()) return found->second;
  if (const auto found = changing.find(name); found != changing.end()) return isDrawing ? found->second : 0;
  return std::nullopt;
}

}  // namespace mainimage::p5
