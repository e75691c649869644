#include "compat/formats/folder/uniform_directive.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace mainimage::folder {
namespace {

struct UniformType {
  std::string_view word;
  std::size_t components;

  [[nodiscard]] bool isInteger() const { return word.starts_with('i'); }
};

constexpr auto kUniformTypes = std::to_array<UniformType>({{"float", 1},
                                                           {"vec2", 2},
                                                           {"vec3", 3},
                                                           {"vec4", 4},
                                                           {"int", 1},
                                                           {"ivec2", 2},
                                                           {"ivec3", 3},
                                                           {"ivec4", 4},
                                                           {"color3", 3}});

const UniformType& takeType(Directive& directive) {
  for (const UniformType& type : kUniformTypes) {
    if (directive.take(type.word)) return type;
  }
  directive.fail("Expected one of the types float, int, vec2 to vec4, ivec2 to ivec4 and color3.");
}

/// Reads a number or a constructor. A single number stands for every component.
UniformValue takeValue(Directive& directive, const UniformType& type, std::size_t depth = 0) {
  UniformValue value;
  if (directive.isAtWord() && depth < 4) {
    const UniformType& constructed = takeType(directive);
    directive.expect("(");
    do {
      const UniformValue argument = takeValue(directive, type, depth + 1);
      value.insert(value.end(), argument.begin(), argument.end());
    } while (directive.take(","));
    directive.expect(")");
    if (value.size() == 1) value = UniformValue(constructed.components, value[0]);
  } else {
    value = {directive.takeNumber()};
  }
  if (depth > 0) return value;
  if (value.size() == 1) value = UniformValue(type.components, value[0]);
  if (value.size() != type.components)
    directive.fail(fmt::format("{} takes {} numbers, not {}.", type.word, type.components, value.size()));
  const auto isWhole = [](double number) {
    return number == std::trunc(number) && std::abs(number) <= std::numeric_limits<int>::max();
  };
  if (type.isInteger() && !std::ranges::all_of(value, isWhole))
    directive.fail(fmt::format("{} takes 32-bit integers.", type.word));
  return value;
}

std::string spellNumber(double number, const std::string& type) {
  const std::string text = fmt::format("{}", number);
  return type.starts_with('i') || text.find_first_of(".e") != std::string::npos ? text : text + ".0";
}

std::string spellValue(const UniformValue& value, const std::string& type) {
  std::vector<std::string> numbers;
  for (const double number : value) numbers.push_back(spellNumber(number, type));
  return numbers.size() == 1 ? numbers[0] : fmt::format("{}({})", type, fmt::join(numbers, ", "));
}

}  // namespace

std::string CustomUniform::declaration() const {
  return fmt::format("uniform {} {};", type, name);
}

std::string CustomUniform::value() const {
  return spellValue(binding.constant, type);
}

std::string CustomUniform::directive() const {
  const UniformHint& hint = binding.hint;
  const std::string word = hint.isColor ? "color3" : type;
  std::string text = fmt::format("#iUniform {} {} = {}", word, name, spellValue(binding.constant, word));
  if (hint.lowest != hint.highest)
    text += fmt::format(" in {{ {}, {} }}", spellNumber(hint.lowest, type), spellNumber(hint.highest, type));
  return hint.step == 0 ? text : text + " step " + spellNumber(hint.step, type);
}

CustomUniform readUniform(Directive& directive) {
  const UniformType& type = takeType(directive);
  const bool isColor = type.word == "color3";
  CustomUniform uniform{isColor ? "vec3" : std::string(type.word), directive.takeWord("the uniform's name")};
  UniformValue& value = uniform.binding.constant;
  UniformHint& hint = uniform.binding.hint;
  hint.isColor = isColor;
  if (directive.take("=")) value = takeValue(directive, type);
  if (directive.take("in")) {
    directive.expect("{");
    const UniformValue lowest = takeValue(directive, type);
    directive.expect(",");
    hint.lowest = std::ranges::min(lowest);
    hint.highest = std::ranges::max(takeValue(directive, type));
    directive.expect("}");
    if (hint.lowest > hint.highest) directive.fail("A range must start with its lower end.");
    if (value.empty()) value = lowest;
  }
  hint.step = directive.take("step") ? takeValue(directive, type).front() : type.isInteger() ? 1 : 0;
  directive.expectEnd();
  if (value.empty())
    directive.fail("The uniform needs a value, as in '= 1.0', or a range, as in 'in { 0, 1 }'.");
  return uniform;
}

std::optional<CustomUniform> customUniformIn(const CodePiece& piece, const UniformTable& table) {
  if (!piece.text.starts_with("uniform ")) return std::nullopt;
  const std::size_t start = piece.text.rfind(' ') + 1;
  const auto found = table.find(piece.text.substr(start, piece.text.rfind(';') - start));
  if (found == table.end()) return std::nullopt;
  const auto& [name, binding] = *found;
  for (const UniformType& type : kUniformTypes) {
    const CustomUniform uniform{std::string(type.word), name, binding};
    if (binding.constant.size() == type.components && uniform.declaration() == piece.text) return uniform;
  }
  return std::nullopt;
}

}  // namespace mainimage::folder
