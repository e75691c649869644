#include "compat/parse/literal.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace mainimage::glsl {
namespace {

std::optional<Literal> readFloat(std::string_view text) {
  if (text.ends_with('f') || text.ends_with('F')) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range && text.find('-') == std::string_view::npos) value = HUGE_VAL;
  return Literal{Base::Float, convertTo(Base::Float, value)};
}

std::optional<Literal> readInteger(std::string_view text, int radix) {
  const Base base = text.ends_with('u') || text.ends_with('U') ? Base::Uint : Base::Int;
  if (base == Base::Uint) text.remove_suffix(1);
  std::uint32_t bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, radix);
  if (end != text.data() + text.size() || error != std::errc()) return std::nullopt;
  return Literal{base, convertTo(base, bits)};
}

}  // namespace

std::optional<Literal> readLiteral(std::string_view text) {
  if (text == "true" || text == "false") return Literal{Base::Bool, text == "true" ? 1.0 : 0.0};
  if (text.starts_with("0x") || text.starts_with("0X")) return readInteger(text.substr(2), 16);
  if (text.find_first_of(".eE") != std::string_view::npos) return readFloat(text);
  return readInteger(text, text.starts_with('0') ? 8 : 10);
}

std::string spellLiteral(Literal literal) {
  if (literal.base == Base::Bool) return literal.value != 0 ? "true" : "false";
  if (literal.base != Base::Float)
    return fmt::format("{:.0f}{}", literal.value, literal.base == Base::Uint ? "u" : "");
  const auto value = static_cast<float>(literal.value);
  if (!std::isfinite(value)) return fmt::format("uintBitsToFloat({}u)", std::bit_cast<std::uint32_t>(value));
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

double convertTo(Base base, double value) {
  static_assert(std::numeric_limits<float>::is_iec559, "what is too large for a float must become infinite");
  if (base == Base::Float) return static_cast<float>(value);
  if (base == Base::Bool) return value != 0 ? 1 : 0;
  const auto bits =
      static_cast<std::uint32_t>(std::abs(value) < 0x1p62 ? static_cast<std::int64_t>(value) : 0);
  return base == Base::Uint ? static_cast<double>(bits) : static_cast<std::int32_t>(bits);
}

}  // namespace mainimage::glsl
