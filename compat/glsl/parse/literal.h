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

/// Nothing if `text` is no number, "true" or "false".
[[nodiscard]] std::optional<Literal> readLiteral(std::string_view text);

/// GLSL for exactly this value, infinities and NaN included.
[[nodiscard]] std::string spellLiteral(Literal literal);

/// `value` as a variable of that type would hold it: rounded, truncated or wrapped.
[[nodiscard]] double convertTo(BaseType base, double value);

}  // namespace mainimage::glsl
