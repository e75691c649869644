#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

/// A built-in function.
struct Builtin {
  enum class Result {
    Widest,  // The result has the type of the argument with the most components.
    Float,
    Bool,
    Uint,
    Vec2,
    Vec4,
    Bools,  // These four have as many components as the first argument.
    Ints,
    Uints,
    Floats,
    Transposed,
    OuterProduct,
    TextureSize
  };

  /// Computes one component of a constant call. Returns nullopt where GLSL leaves the result undefined.
  using Fold = std::optional<float> (*)(float, float, float);

  std::string_view name;
  Result result = Result::Widest;
  Fold fold = nullptr;
  bool isDerivative = false;
  int argumentsBeforeBias = 0;  // It is 0 unless this is a texture lookup with an implicit mip level.

  /// The base type that desktop GLSL converts an integer argument to.
  [[nodiscard]] BaseType parameterBase(std::size_t index, std::span<const Type> arguments) const;
  [[nodiscard]] Type resultType(std::span<const Type> arguments) const;
};

/// Finds a function of GLSL ES 3.00. A WebGL 1 name such as texture2D gives its modern equivalent.
[[nodiscard]] const Builtin* findBuiltin(std::string_view name);

}  // namespace mainimage::glsl
