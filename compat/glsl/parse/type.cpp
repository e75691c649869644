#include "compat/glsl/parse/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace mainimage::glsl {
namespace {

using TypesByKeyword = std::map<std::string, Type, std::less<>>;

TypesByKeyword listBuiltinTypes() {
  TypesByKeyword types;
  const auto add = [&](const Type& type) { types[keywordOf(type)] = type; };
  for (const BaseType base :
       {BaseType::Void, BaseType::Sampler2D, BaseType::Sampler3D, BaseType::SamplerCube})
    add({base});
  for (const BaseType base : {BaseType::Bool, BaseType::Int, BaseType::Uint, BaseType::Float}) {
    for (int rows = 1; rows <= 4; ++rows) add({base, rows});
  }
  for (int columns = 2; columns <= 4; ++columns) {
    for (int rows = 2; rows <= 4; ++rows) add({BaseType::Float, rows, columns});
    types[fmt::format("mat{0}x{0}", columns)] = {BaseType::Float, columns, columns};
  }
  return types;
}

}  // namespace

Type Type::element() const {
  if (isArray()) return {base, rows, columns, structure};
  if (isMatrix()) return {base, rows};
  return isVector() ? Type{base} : Type{};
}

int Type::length() const {
  if (isArray()) return arraySize;
  return isMatrix() ? columns : isVector() ? rows : kNone;
}

std::optional<Type> builtinType(std::string_view keyword) {
  static const TypesByKeyword types = listBuiltinTypes();
  const auto found = types.find(keyword);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::string keywordOf(const Type& type) {
  if (type.columns > 1) {
    return type.columns == type.rows ? fmt::format("mat{}", type.rows)
                                     : fmt::format("mat{}x{}", type.columns, type.rows);
  }
  const auto numeric = [&](const char* scalar, const char* prefix) {
    return type.rows == 1 ? std::string(scalar) : fmt::format("{}vec{}", prefix, type.rows);
  };
  switch (type.base) {
    case BaseType::Void: return "void";
    case BaseType::Bool: return numeric("bool", "b");
    case BaseType::Int: return numeric("int", "i");
    case BaseType::Uint: return numeric("uint", "u");
    case BaseType::Float: return numeric("float", "");
    case BaseType::Sampler2D: return "sampler2D";
    case BaseType::Sampler3D: return "sampler3D";
    case BaseType::SamplerCube: return "samplerCube";
    default: return "?";
  }
}

int swizzleIndex(char letter) {
  const std::size_t at = std::string_view("xyzwrgbastpq").find(letter);
  return at == std::string_view::npos ? kNone : static_cast<int>(at % 4);
}

bool looksLikeSwizzle(std::string_view name) {
  return name.size() <= 4 &&
         std::ranges::all_of(name, [](char letter) { return swizzleIndex(letter) != kNone; });
}

}  // namespace mainimage::glsl
