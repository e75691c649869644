#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

/// A built-in function.
struct Builtin {
  enum class Result {
    Widest,  // The type of the argument with the most components.
    Float,
    Bool,
    Uint,
    Vec2,
    Vec4,
    Bools,  // As many components as the first argument.
    Ints,
    Uints,
    Floats,
    Transposed,
    OuterProduct,
    TextureSize
  };

  /// One component of a constant call; nothing where GLSL leaves the result undefined.
  using Fold = std::optional<float> (*)(float, float, float);

  std::string_view name;
  Result result = Result::Widest;
  Fold fold = nullptr;
  bool isDerivative = false;
  int argumentsBeforeBias = 0;  // Of a look-up that picks its own mip level; else 0.

  [[nodiscard]] Type resultType(std::span<const Type> arguments) const;
};

/// Knows the names of GLSL ES 3.00. Those of WebGL 1, such as texture2D, give their successors.
[[nodiscard]] const Builtin* findBuiltin(std::string_view name);

}  // namespace mainimage::glsl
