#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

struct Literal {
  BaseType base = BaseType::Int;
  double value = 0;
};

/// Returns nullopt unless `text` is a number, "true" or "false".
[[nodiscard]] std::optional<Literal> readLiteral(std::string_view text);

/// Writes GLSL for exactly this value, including infinities and NaN.
[[nodiscard]] std::string spellLiteral(Literal literal);

/// Rounds, truncates or wraps `value` as a variable of that type would.
[[nodiscard]] double convertTo(BaseType base, double value);

}  // namespace mainimage::glsl
