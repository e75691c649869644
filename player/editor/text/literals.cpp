#include "player/editor/text/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"
#include "compat/glsl/parse/type.h"
#include "player/editor/text/symbols.h"

namespace mainimage {
namespace {

constexpr double kColorStep = 0.001;
constexpr double kMaxExactInteger = 1 << 24;

bool isHexadecimal(const std::string& spelling) {
  return lowercase(spelling).starts_with("0x");
}

bool isUnsigned(const std::string& spelling) {
  return lowercase(spelling).ends_with('u');
}

int decimalsOf(const std::string& spelling) {
  const std::size_t point = spelling.find('.');
  if (point == std::string::npos) return 0;
  return static_cast<int>(std::min(spelling.find_first_not_of("0123456789", point + 1), spelling.size()) -
                          point - 1);
}

/// Writes a value that is not negative in the style of `model`: ".5" or "0.5", and "1." or "1.0".
std::string spellFloatLike(double value, int decimals, const std::string& model) {
  constexpr int kMaxDecimals = 9;
  if (decimals > kMaxDecimals || value >= 1e9) return fmt::format("{:.3e}", value);
  std::string text = fmt::format("{:#.{}f}", value, std::max(decimals, decimalsOf(model)));
  while (text.ends_with('0') && decimalsOf(text) > std::min(decimalsOf(model), 1)) text.pop_back();
  if (text.starts_with("0.") && text.size() > 2 && !model.starts_with("0") &&
      (model.starts_with('.') || decimalsOf(model) == 0))
    text.erase(0, 1);
  return lowercase(model).ends_with('f') ? text + 'f' : text;
}

bool endsOperand(const CodeToken& token) {
  return token.style == TokenStyle::Number || token.symbol == ')' || token.symbol == ']' ||
         (token.isWord() && token.style != TokenStyle::Keyword);
}

/// vec2(1, 2) takes fractions too.
bool isArgumentOfFloats(const TextBuffer& buffer, std::span<const CodeToken> before, std::size_t end) {
  const std::size_t next = buffer.text().find_first_not_of(" \t\n", end);
  const std::optional<std::size_t> open = findOpenParenthesis(before);
  if (!open || *open == 0 || next == std::string::npos ||
      (before.back().symbol != '(' && before.back().symbol != ','))
    return false;
  const std::string_view callee = buffer.textOf(before[*open - 1]);
  return (buffer.text()[next] == ',' || buffer.text()[next] == ')') &&
         before[*open - 1].style == TokenStyle::Type &&
         (callee.starts_with("vec") || callee.starts_with("mat"));
}

}  // namespace

double AdjustableLiteral::step() const {
  if (isColor()) return white == 255 ? 1 : kColorStep;
  const double magnitude = std::abs(values[0]);
  const double power = magnitude == 0 ? 0 : std::floor(std::log10(magnitude));
  const double step = std::pow(10, power < 0 ? power - 1 : power - 2);
  return isInteger ? std::max(step, 1.0) : step;
}

std::string AdjustableLiteral::spell(std::array<double, 4>& newValues, double step) const {
  std::string text;
  for (int i = 0; i < count; ++i) {
    double& value = newValues.at(i);
    if (isUnsigned(spelling)) value = std::max(value, 0.0);
    const auto whole = static_cast<std::uint64_t>(std::min(std::round(std::abs(value)), 4294967295.0));
    const int decimals = std::max(static_cast<int>(std::ceil(-std::log10(step) - 1e-6)), 0);
    const std::string digits =
        !isInteger ? spellFloatLike(std::abs(value), decimals, spelling)
                   : (isHexadecimal(spelling) ? fmt::format("0x{:X}", whole) : std::to_string(whole)) +
                         (isUnsigned(spelling) ? "u" : "");
    const double magnitude = isInteger ? static_cast<double>(whole) : leadingNumber(digits);
    const bool isNegative = value < 0 && magnitude != 0;
    value = isNegative ? -magnitude : magnitude;
    text += (i > 0 ? ", " : "") + std::string(!isNegative ? "" : needsSpace ? " -" : "-") + digits;
  }
  return text;
}

std::optional<std::string> AdjustableLiteral::readFrom(const std::string& uniform) const {
  if (isColor()) return count == 3 ? uniform + ".rgb" : uniform;
  if (!isInteger) return uniform + ".x";
  if (std::abs(values[0]) > kMaxExactInteger / 2) return std::nullopt;
  return fmt::format("{}({}.x)", isUnsigned(spelling) ? "uint" : "int", uniform);
}

std::optional<AdjustableLiteral> findNumberAt(const TextBuffer& buffer, std::size_t offset) {
  std::span<const CodeToken> before = buffer.tokensUpTo(offset);
  if (!before.empty() && before.back().style != TokenStyle::Number) before = before.first(before.size() - 1);
  if (before.empty() || before.back().style != TokenStyle::Number || !before.back().touches(offset))
    return std::nullopt;
  AdjustableLiteral number{.range = before.back().range(),
                           .spelling = std::string(buffer.textOf(before.back()))};
  const std::optional<glsl::Literal> literal = glsl::readLiteral(number.spelling);
  if (!literal || !std::isfinite(literal->value)) return std::nullopt;
  const bool isFloat = literal->base == glsl::BaseType::Float;
  number.values[0] = isFloat ? leadingNumber(number.spelling) : literal->value;

  before = before.first(before.size() - 1);
  const auto isTouching = [&](char symbol) {
    return !before.empty() && before.back().symbol == symbol && before.back().end == number.range.begin;
  };
  // In "#define A -1." the name before the minus is no operand.
  const bool startsMacro = before.size() > 2 && buffer.textOf(before[before.size() - 3]) == "#define";
  if (isTouching('-') && (before.size() == 1 || startsMacro || !endsOperand(before[before.size() - 2]))) {
    number.values[0] = -number.values[0];
    --number.range.begin;
    before = before.first(before.size() - 1);
  }
  number.needsSpace = isTouching('-');
  number.isInteger = !isFloat && (isHexadecimal(number.spelling) || isUnsigned(number.spelling) ||
                                  !isArgumentOfFloats(buffer, before, number.range.end));
  return number;
}

std::optional<AdjustableLiteral> findColorAt(const TextBuffer& buffer, std::size_t constructor) {
  constexpr double kMaxIntensity = 2;
  const std::span<const CodeToken> line =
      buffer.tokensUpTo(buffer.rangeOfLine(buffer.lineAt(constructor)).end);
  auto token = std::ranges::lower_bound(line, constructor, {}, &CodeToken::begin);
  const auto accept = [&](char symbol) {
    return token != line.end() && token->symbol == symbol && (++token, true);
  };
  if (token == line.end() || (buffer.textOf(*token) != "vec3" && buffer.textOf(*token) != "vec4"))
    return std::nullopt;
  AdjustableLiteral color{.count = buffer.textOf(*token++).back() - '0'};
  if (!accept('(')) return std::nullopt;
  int given = 0;
  do {
    if (token == line.end() || token->style != TokenStyle::Number || given == color.count)
      return std::nullopt;
    // A fraction shows best how the author writes numbers.
    const std::string spelling(buffer.textOf(*token));
    if (given == 0 || (decimalsOf(color.spelling) == 0 && decimalsOf(spelling) > 0))
      color.spelling = spelling;
    color.range = {given == 0 ? token->begin : color.range.begin, token->end};
    color.values.at(given++) = leadingNumber(spelling);
    ++token;
  } while (accept(','));
  if (!accept(')') || (given != 1 && given != color.count)) return std::nullopt;
  if (given == 1) color.values.fill(color.values[0]);
  const bool isEightBit = accept('/') && token != line.end() && leadingNumber(buffer.textOf(*token)) == 255;
  const double brightest = std::ranges::max(color.values);
  color.white = isEightBit ? 255 : std::max(brightest, 1.0);
  color.isInteger = isEightBit && color.spelling.find('.') == std::string::npos;
  return brightest <= (isEightBit ? 255 : kMaxIntensity) ? std::optional(color) : std::nullopt;
}

}  // namespace mainimage
