#include "compat/glsl/parse/builtins.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>
#include <vector>

#include "compat/base/code_text.h"

namespace mainimage::glsl {
namespace {

using Result = Builtin::Result;
using Folded = std::optional<float>;
using BuiltinsByName = std::unordered_map<std::string_view, Builtin>;

constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;

Folded definedIf(bool isDefined, float value) {
  return isDefined ? Folded(value) : std::nullopt;
}

Folded foldSmoothstep(float edge0, float edge1, float x) {
  const float t = std::clamp((x - edge0) / (edge1 - edge0), 0.F, 1.F);
  return definedIf(edge0 < edge1, t * t * (3 - 2 * t));
}

void addFoldable(BuiltinsByName& table) {
#define MAINIMAGE_FOLD(name, expression)                                                               \
  table[#name] = {                                                                                     \
    #name,                                                                                             \
    Result::Widest,                                                                                    \
    [](float x, [[maybe_unused]] float y, [[maybe_unused]] float z) -> Folded { return (expression); } \
  }
  MAINIMAGE_FOLD(radians, x * kRadiansPerDegree);
  MAINIMAGE_FOLD(degrees, x / kRadiansPerDegree);
  MAINIMAGE_FOLD(sin, std::sin(x));
  MAINIMAGE_FOLD(cos, std::cos(x));
  MAINIMAGE_FOLD(tan, std::tan(x));
  MAINIMAGE_FOLD(asin, definedIf(std::abs(x) <= 1, std::asin(x)));
  MAINIMAGE_FOLD(acos, definedIf(std::abs(x) <= 1, std::acos(x)));
  MAINIMAGE_FOLD(atan, definedIf(x != 0 || y != 0, std::atan2(x, y)));  // A missing y is passed as 1.
  MAINIMAGE_FOLD(sinh, std::sinh(x));
  MAINIMAGE_FOLD(cosh, std::cosh(x));
  MAINIMAGE_FOLD(tanh, std::tanh(x));
  MAINIMAGE_FOLD(asinh, std::asinh(x));
  MAINIMAGE_FOLD(acosh, definedIf(x >= 1, std::acosh(x)));
  MAINIMAGE_FOLD(atanh, definedIf(std::abs(x) < 1, std::atanh(x)));
  MAINIMAGE_FOLD(pow, definedIf(x > 0 || (x == 0 && y > 0), std::pow(x, y)));
  MAINIMAGE_FOLD(exp, std::exp(x));
  MAINIMAGE_FOLD(exp2, std::exp2(x));
  MAINIMAGE_FOLD(log, definedIf(x > 0, std::log(x)));
  MAINIMAGE_FOLD(log2, definedIf(x > 0, std::log2(x)));
  MAINIMAGE_FOLD(sqrt, definedIf(x >= 0, std::sqrt(x)));
  MAINIMAGE_FOLD(inversesqrt, definedIf(x > 0, 1 / std::sqrt(x)));
  MAINIMAGE_FOLD(abs, std::abs(x));
  MAINIMAGE_FOLD(sign, x > 0 ? 1.F : x < 0 ? -1.F : 0.F);
  MAINIMAGE_FOLD(floor, std::floor(x));
  MAINIMAGE_FOLD(ceil, std::ceil(x));
  MAINIMAGE_FOLD(trunc, std::trunc(x));
  MAINIMAGE_FOLD(round, std::round(x));
  MAINIMAGE_FOLD(roundEven, std::nearbyint(x));
  MAINIMAGE_FOLD(fract, x - std::floor(x));
  MAINIMAGE_FOLD(mod, x - y * std::floor(x / y));
  MAINIMAGE_FOLD(min, std::min(x, y));
  MAINIMAGE_FOLD(max, std::max(x, y));
  MAINIMAGE_FOLD(clamp, definedIf(y <= z, std::min(std::max(x, y), z)));
  MAINIMAGE_FOLD(mix, x * (1 - z) + y * z);
  MAINIMAGE_FOLD(step, y < x ? 0.F : 1.F);
  MAINIMAGE_FOLD(smoothstep, foldSmoothstep(x, y, z));
#undef MAINIMAGE_FOLD
}

BuiltinsByName listBuiltins() {
  BuiltinsByName table;
  addFoldable(table);
  const auto add = [&](const Builtin& like, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) (table[name] = like).name = name;
  };
  add({}, {"modf", "cross", "normalize", "faceforward", "reflect", "refract", "matrixCompMult", "inverse",
           "not"});
  add({.isDerivative = true}, {"dFdx", "dFdy", "fwidth"});
  add({.result = Result::Float}, {"length", "distance", "dot", "determinant"});
  add({.result = Result::Bool}, {"any", "all"});
  add({.result = Result::Uint}, {"packSnorm2x16", "packUnorm2x16", "packHalf2x16"});
  add({.result = Result::Vec2}, {"unpackSnorm2x16", "unpackUnorm2x16", "unpackHalf2x16"});
  add({.result = Result::Bools}, {"isnan", "isinf", "lessThan", "lessThanEqual", "greaterThan",
                                  "greaterThanEqual", "equal", "notEqual"});
  add({.result = Result::Ints}, {"floatBitsToInt"});
  add({.result = Result::Uints}, {"floatBitsToUint"});
  add({.result = Result::Floats}, {"intBitsToFloat", "uintBitsToFloat"});
  add({.result = Result::Transposed}, {"transpose"});
  add({.result = Result::OuterProduct}, {"outerProduct"});
  add({.result = Result::TextureSize}, {"textureSize"});
  add({.result = Result::Vec4, .argumentsBeforeBias = 2}, {"texture", "textureProj"});
  add({.result = Result::Vec4, .argumentsBeforeBias = 3}, {"textureOffset", "textureProjOffset"});
  add({.result = Result::Vec4},
      {"textureLod", "textureLodOffset", "textureProjLod", "textureProjLodOffset", "textureGrad",
       "textureGradOffset", "textureProjGrad", "textureProjGradOffset", "texelFetch", "texelFetchOffset"});

  const auto addAliases = [&](std::string_view name, std::initializer_list<std::string_view> aliases) {
    const Builtin builtin = table.at(name);
    for (const std::string_view alias : aliases) table[alias] = builtin;
  };
  addAliases("texture", {"texture2D", "textureCube"});
  addAliases("textureProj", {"texture2DProj"});
  addAliases("textureLod", {"texture2DLod", "texture2DLodEXT", "textureCubeLod", "textureCubeLodEXT"});
  addAliases("textureProjLod", {"texture2DProjLod", "texture2DProjLodEXT"});
  addAliases("textureGrad", {"texture2DGradEXT", "textureCubeGradEXT"});
  addAliases("textureProjGrad", {"texture2DProjGradEXT"});
  return table;
}

}  // namespace

BaseType Builtin::parameterBase(std::size_t index, std::span<const Type> arguments) const {
  constexpr std::string_view kTakesIntegers =
      "abs sign min max clamp lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual";
  if (countWord(kTakesIntegers, name) > 0 || (name == "mix" && arguments.back().base == BaseType::Bool))
    return std::ranges::max_element(arguments, {}, &Type::base)->base;
  if (name.starts_with("unpack") || name == "uintBitsToFloat") return BaseType::Uint;
  const std::size_t offset = argumentsBeforeBias > 0 ? argumentsBeforeBias - 1 : arguments.size() - 1;
  const bool takesInt = name.starts_with("texel") || name == "textureSize" || name == "intBitsToFloat" ||
                        (name.ends_with("Offset") && index == offset);
  return takesInt ? BaseType::Int : BaseType::Float;
}

Type Builtin::resultType(std::span<const Type> arguments) const {
  if (arguments.empty()) return {};
  const Type& first = arguments.front();
  switch (result) {
    case Result::Widest: {
      Type widest = *std::ranges::max_element(arguments, {}, &Type::rows);
      if (widest.base == BaseType::Int || widest.base == BaseType::Uint)
        widest.base = parameterBase(0, arguments);
      return widest;
    }
    case Result::Float: return {BaseType::Float};
    case Result::Bool: return {BaseType::Bool};
    case Result::Uint: return {BaseType::Uint};
    case Result::Vec2: return {BaseType::Float, 2};
    case Result::Vec4: return {BaseType::Float, 4};
    case Result::Bools: return {BaseType::Bool, first.rows};
    case Result::Ints: return {BaseType::Int, first.rows};
    case Result::Uints: return {BaseType::Uint, first.rows};
    case Result::Floats: return {BaseType::Float, first.rows};
    case Result::Transposed: return {BaseType::Float, first.columns, first.rows};
    case Result::OuterProduct: return {BaseType::Float, first.rows, arguments.back().rows};
    case Result::TextureSize: return {BaseType::Int, first.base == BaseType::Sampler3D ? 3 : 2};
  }
  return {};
}

const Builtin* findBuiltin(std::string_view name) {
  static const BuiltinsByName table = listBuiltins();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace mainimage::glsl
