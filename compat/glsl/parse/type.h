#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mainimage::glsl {

constexpr int kNone = -1;

/// An invalid expression has the type Unknown, and the driver reports the error.
enum class BaseType : std::uint8_t {
  Unknown,
  Void,
  Bool,
  Int,
  Uint,
  Float,
  Sampler2D,
  Sampler3D,
  SamplerCube,
  Struct
};

struct Type {
  BaseType base = BaseType::Unknown;
  int rows = 1;  // The number of components in a vector, or in one column of a matrix.
  int columns = 1;
  int structure = kNone;  // An index into Program::structs.
  int arraySize = 0;      // It is 0 for a type that is not an array, and kNone while the size is unknown.

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool isArray() const { return arraySize != 0; }
  [[nodiscard]] bool isNumeric() const {
    return base >= BaseType::Bool && base <= BaseType::Float && !isArray();
  }
  [[nodiscard]] bool isMatrix() const { return isNumeric() && columns > 1; }
  [[nodiscard]] bool isVector() const { return isNumeric() && columns == 1 && rows > 1; }
  [[nodiscard]] bool isScalar() const { return isNumeric() && rows == 1; }

  /// The type that indexing gives: an array's element, a matrix's column or a vector's component.
  [[nodiscard]] Type element() const;
  /// The number of such elements, or kNone if it is unknown.
  [[nodiscard]] int length() const;
};

/// The type that a keyword such as "vec3" names.
[[nodiscard]] std::optional<Type> builtinType(std::string_view keyword);

/// The keyword for a type that is not a struct, without any array size.
[[nodiscard]] std::string keywordOf(const Type& type);

/// The component that a swizzle letter selects, or kNone.
[[nodiscard]] int swizzleIndex(char letter);
[[nodiscard]] bool looksLikeSwizzle(std::string_view name);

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
