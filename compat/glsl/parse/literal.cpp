#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {
namespace {

std::optional<Literal> readFloat(std::string_view text) {
  if (text.ends_with('f') || text.ends_with('F')) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range && text.find('-') == std::string_view::npos) value = HUGE_VAL;
  return Literal{BaseType::Float, convertTo(BaseType::Float, value)};
}

std::optional<Literal> readInteger(std::string_view text, int radix) {
  const BaseType base = text.ends_with('u') || text.ends_with('U') ? BaseType::Uint : BaseType::Int;
  if (base == BaseType::Uint) text.remove_suffix(1);
  std::uint32_t bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, radix);
  if (end != text.data() + text.size() || error != std::errc()) return std::nullopt;
  return Literal{base, convertTo(base, bits)};
}

}  // namespace

std::optional<Literal> readLiteral(std::string_view text) {
  if (text == "true" || text == "false") return Literal{BaseType::Bool, text == "true" ? 1.0 : 0.0};
  if (text.starts_with("0x") || text.starts_with("0X")) return readInteger(text.substr(2), 16);
  if (text.find_first_of(".eE") != std::string_view::npos) return readFloat(text);
  return readInteger(text, text.starts_with('0') ? 8 : 10);
}

std::string spellLiteral(Literal literal) {
  if (literal.base == BaseType::Bool) return literal.value != 0 ? "true" : "false";
  if (literal.base != BaseType::Float)
    return fmt::format("{:.0f}{}", literal.value, literal.base == BaseType::Uint ? "u" : "");
  const auto value = static_cast<float>(literal.value);
  if (!std::isfinite(value)) return fmt::format("uintBitsToFloat({}u)", std::bit_cast<std::uint32_t>(value));
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

double convertTo(BaseType base, double value) {
  static_assert(std::numeric_limits<float>::is_iec559, "Values too large for a float must become infinite.");
  if (base == BaseType::Float) return static_cast<float>(value);
  if (base == BaseType::Bool) return value != 0 ? 1 : 0;
  const auto bits =
      static_cast<std::uint32_t>(std::abs(value) < 0x1p62 ? static_cast<std::int64_t>(value) : 0);
  return base == BaseType::Uint ? static_cast<double>(bits) : static_cast<std::int32_t>(bits);
}

}  // namespace mainimage::glsl
