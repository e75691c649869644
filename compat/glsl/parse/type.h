#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mainimage::glsl {

constexpr int kNone = -1;

/// Unknown is the type of an expression that is wrong; the driver will say why.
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
  int rows = 1;  // A vector's components, or those of a matrix's column.
  int columns = 1;
  int structure = kNone;  // Into Program::structs.
  int arraySize = 0;      // 0 for no array; kNone while the size is not known.

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool isArray() const { return arraySize != 0; }
  [[nodiscard]] bool isNumeric() const {
    return base >= BaseType::Bool && base <= BaseType::Float && !isArray();
  }
  [[nodiscard]] bool isMatrix() const { return isNumeric() && columns > 1; }
  [[nodiscard]] bool isVector() const { return isNumeric() && columns == 1 && rows > 1; }
  [[nodiscard]] bool isScalar() const { return isNumeric() && rows == 1; }

  /// What an index gives: an array's element, a matrix's column or a vector's component.
  [[nodiscard]] Type element() const;
  /// How many of those there are; kNone if that is not known.
  [[nodiscard]] int length() const;
};

/// The type that a keyword such as "vec3" names.
[[nodiscard]] std::optional<Type> builtinType(std::string_view keyword);

/// The keyword for a type that is no struct, leaving out any array size.
[[nodiscard]] std::string keywordOf(const Type& type);

/// The component that a letter of a swizzle picks, or kNone.
[[nodiscard]] int swizzleIndex(char letter);
[[nodiscard]] bool looksLikeSwizzle(std::string_view name);

}  // namespace mainimage::glsl
