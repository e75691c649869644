#include "compat/formats/script/trace/postfix.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxTracedCost = 4000;  // This also bounds the depth of recursion.

struct TracedOperation {
  std::string_view name;
  std::size_t operands;
  Formula::Operation operation;
};

#define MAINIMAGE_OPERATION(name, operands, value, glsl)                                                   \
  TracedOperation {                                                                                        \
    name, operands, {                                                                                      \
      [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return value; }, glsl \
    }                                                                                                      \
  }
#define MAINIMAGE_FUNCTION(name) MAINIMAGE_OPERATION(#name, 1, std::name(x), #name "({0})")
#define MAINIMAGE_INFIX(symbol, cast) \
  MAINIMAGE_OPERATION(#symbol, 2, x symbol y, cast "({0} " #symbol " {1})")

constexpr std::array kTracedOperations = {
    MAINIMAGE_INFIX(+, ""), MAINIMAGE_INFIX(-, ""), MAINIMAGE_INFIX(*, ""), MAINIMAGE_INFIX(/, ""),
    MAINIMAGE_INFIX(<, "float"), MAINIMAGE_INFIX(<=, "float"), MAINIMAGE_INFIX(>, "float"),
    MAINIMAGE_INFIX(>=, "float"), MAINIMAGE_INFIX(==, "float"), MAINIMAGE_INFIX(!=, "float"),
    MAINIMAGE_FUNCTION(abs), MAINIMAGE_FUNCTION(acos), MAINIMAGE_FUNCTION(asin), MAINIMAGE_FUNCTION(atan),
    MAINIMAGE_FUNCTION(ceil), MAINIMAGE_FUNCTION(cos), MAINIMAGE_FUNCTION(exp), MAINIMAGE_FUNCTION(floor),
    MAINIMAGE_FUNCTION(log), MAINIMAGE_FUNCTION(log2), MAINIMAGE_FUNCTION(sin), MAINIMAGE_FUNCTION(sqrt),
    MAINIMAGE_FUNCTION(tan), MAINIMAGE_FUNCTION(tanh), MAINIMAGE_FUNCTION(trunc),
    MAINIMAGE_OPERATION("round", 1, std::floor(x + .5), "floor({0} + 0.5)"),
    MAINIMAGE_OPERATION("sign", 1, (x > 0) - (x < 0), "sign({0})"),
    MAINIMAGE_OPERATION("%", 2, std::fmod(x, y), "({0} - {1} * trunc({0} / {1}))"),
    MAINIMAGE_OPERATION("atan2", 2, std::atan2(x, y), "atan({0}, {1})"),
    // GLSL's pow() takes no negative base.
    MAINIMAGE_OPERATION("pow", 2, std::pow(x, y),
                        "(pow(abs({0}), {1}) * ({0} < 0.0 && mod({1}, 2.0) == 1.0 ? -1.0 : 1.0))"),
    MAINIMAGE_OPERATION("min", 2, std::min(x, y), "min({0}, {1})"),
    MAINIMAGE_OPERATION("max", 2, std::max(x, y), "max({0}, {1})"),
    MAINIMAGE_OPERATION("?", 3, x != 0 ? y : z, "({0} != 0.0 ? {1} : {2})")};

#undef MAINIMAGE_INFIX
#undef MAINIMAGE_FUNCTION
#undef MAINIMAGE_OPERATION

[[noreturn]] void refuseFormula() {
  throw InputError("not-portable", "The script computes a value whose formula is too long or malformed.");
}

Formula operandOf(std::string_view word, Quantity width) {
  constexpr auto kQuantities =
      std::to_array<std::pair<std::string_view, Quantity>>({{"seconds", Quantity::Seconds},
                                                            {"delta", Quantity::SecondsSinceLastFrame},
                                                            {"frame", Quantity::Frame},
                                                            {"pointerX", Quantity::PointerX},
                                                            {"pointerY", Quantity::PointerY},
                                                            {"hasPointer", Quantity::HasPointer},
                                                            {"isPressed", Quantity::IsPressed}});
  for (const auto& [name, quantity] : kQuantities) {
    if (word == name) return quantity;
  }
  if (word == "width") return width;
  if (word == "height") return static_cast<Quantity>(static_cast<int>(width) + 1);
  if (double number = 0; absl::SimpleAtod(std::string(word), &number)) return number;
  for (int channel = 0; channel < kMaxChannels; ++channel) {
    if (word == fmt::format("width{}", channel)) return channelWidth(channel);
    if (word == fmt::format("height{}", channel)) return channelHeight(channel);
  }
  refuseFormula();
}

}  // namespace

std::string postfixOf(const Json& number) {
  return number.is_string() ? number.get<std::string>() : number.is_number() ? number.dump() : "NaN";
}

Formula formulaOfTraced(const Json& number, Quantity width) {
  if (number.is_number()) return number.get<double>();
  std::vector<Formula> stack;
  const std::vector<std::string> words = absl::StrSplit(postfixOf(number), ' ');
  for (const std::string& word : words) {
    const auto* known = std::ranges::find(kTracedOperations, word, &TracedOperation::name);
    if (known == kTracedOperations.end()) {
      stack.push_back(operandOf(word, width));
      continue;
    }
    if (stack.size() < known->operands) refuseFormula();
    std::array<Formula, 3> operands;
    for (std::size_t index = known->operands; index-- > 0; stack.pop_back()) operands[index] = stack.back();
    if (stack.emplace_back(known->operation, operands[0], operands[1], operands[2]).cost() > kMaxTracedCost)
      refuseFormula();
  }
  if (stack.size() != 1) refuseFormula();
  return stack.front();
}

std::vector<Formula> formulasOfTraced(const Json& numbers, Quantity width) {
  std::vector<Formula> formulas;
  for (const Json& number : numbers) formulas.push_back(formulaOfTraced(number, width));
  return formulas;
}

Json chooseTraced(const Json& condition, const Json& ifTrue, const Json& ifFalse) {
  return fmt::format("{} {} {} ?", postfixOf(condition), postfixOf(ifTrue), postfixOf(ifFalse));
}

}  // namespace mainimage
