#include "compat/formats/common/desktop_functions.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <array>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"

namespace mainimage {
namespace {

/// A definition with $F, $I or $U is repeated for the float, int and uint types with 1 to 4 components.
struct DesktopFunction {
  std::string_view name;
  std::string_view definition;
};

constexpr auto kDesktopFunctions = std::to_array<DesktopFunction>({
    {"fma", "$F fma($F a, $F b, $F c) { return a * b + c; }\n"},
    {"dFdxFine", "#define dFdxFine dFdx\n"},
    {"dFdyFine", "#define dFdyFine dFdy\n"},
    {"dFdxCoarse", "#define dFdxCoarse dFdx\n"},
    {"dFdyCoarse", "#define dFdyCoarse dFdy\n"},
    {"fwidthFine", "#define fwidthFine fwidth\n"},
    {"fwidthCoarse", "#define fwidthCoarse fwidth\n"},
    {"ldexp", "$F ldexp($F x, $I e) { return x * intBitsToFloat((e + 127) << 23); }\n"},
    {"frexp", R"($F frexp($F x, out $I e) {
  $I isNonZero = $I(abs(sign(x)));
  e = (((floatBitsToInt(x) >> 23) & 255) - 126) * isNonZero;
  return intBitsToFloat(floatBitsToInt(x) - (e << 23));
}
)"},
    {"bitCount", R"($I bitCount($U x) {
  $U count = $U(0);
  for (int i = 0; i < 32; i++) count += (x >> i) & 1u;
  return $I(count);
}
$I bitCount($I x) { return bitCount($U(x)); }
)"},
    {"findMSB", R"($I findMSB($U x) {
  $I bit = $I(-1);
  for (int i = 0; i < 32; i++) bit += $I(min(x >> i, 1u));
  return bit;
}
$I findMSB($I x) { return findMSB($U(x ^ (x >> 31))); }
)"},
    {"findLSB", R"($I findLSB($U x) {
  $I bit = $I(-1);
  for (int i = 0; i < 32; i++) bit += $I(min((x & (~x + 1u)) >> i, 1u));
  return bit;
}
$I findLSB($I x) { return findLSB($U(x)); }
)"},
    {"bitfieldReverse", R"($U bitfieldReverse($U x) {
  $U reversed = $U(0);
  for (int i = 0; i < 32; i++) reversed |= ((x >> i) & 1u) << (31 - i);
  return reversed;
}
$I bitfieldReverse($I x) { return $I(bitfieldReverse($U(x))); }
)"},
    {"bitfieldExtract",
     R"($I bitfieldExtract($I x, int at, int bits) { return bits == 0 ? $I(0) : x << (32 - at - bits) >> (32 - bits); }
$U bitfieldExtract($U x, int at, int bits) { return bits == 0 ? $U(0) : x << (32 - at - bits) >> (32 - bits); }
)"},
    {"bitfieldInsert", R"($U bitfieldInsert($U x, $U part, int at, int bits) {
  uint mask = bits == 0 ? 0u : ~0u >> (32 - bits) << at;
  return (x & ~mask) | ((part << at) & mask);
}
$I bitfieldInsert($I x, $I part, int at, int bits) { return $I(bitfieldInsert($U(x), $U(part), at, bits)); }
)"},
    {"packUnorm4x8", R"(uint packUnorm4x8(vec4 v) {
  uvec4 bytes = uvec4(round(clamp(v, 0., 1.) * 255.)) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w;
}
)"},
    {"packSnorm4x8", R"(uint packSnorm4x8(vec4 v) {
  uvec4 bytes = uvec4(ivec4(round(clamp(v, -1., 1.) * 127.)) & 255) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w;
}
)"},
    {"unpackUnorm4x8",
     "vec4 unpackUnorm4x8(uint p) { return vec4(uvec4(p) << uvec4(24, 16, 8, 0) >> 24) / 255.; }\n"},
    {"unpackSnorm4x8",
     "vec4 unpackSnorm4x8(uint p) { return max(vec4(ivec4(p) << ivec4(24, 16, 8, 0) >> 24) / 127., -1.); "
     "}\n"},
    // The texels are sampled at their centres, so that the sampler's wrap mode applies.
    {"textureGather", R"(vec4 textureGather(sampler2D s, vec2 uv, int c) {
  vec2 size = vec2(textureSize(s, 0));
  vec4 at = (floor(uv * size - .5).xyxy + vec4(.5, .5, 1.5, 1.5)) / size.xyxy;
  return vec4(textureLod(s, at.xw, 0.)[c], textureLod(s, at.zw, 0.)[c], textureLod(s, at.zy, 0.)[c], textureLod(s, at.xy, 0.)[c]);
}
vec4 textureGather(sampler2D s, vec2 uv) { return textureGather(s, uv, 0); }
)"},
    // GLSL 4.40 deprecated these, and defines them to return 0.
    {"noise1", "float noise1($F p) { return 0.; }\n"},
    {"noise2", "vec2 noise2($F p) { return vec2(0); }\n"},
    {"noise3", "vec3 noise3($F p) { return vec3(0); }\n"},
    {"noise4", "vec4 noise4($F p) { return vec4(0); }\n"},
});

}  // namespace

std::string desktopFunctionsFor(std::string_view code) {
  constexpr std::array kFloats = {"float", "vec2", "vec3", "vec4"};
  constexpr std::array kInts = {"int", "ivec2", "ivec3", "ivec4"};
  constexpr std::array kUints = {"uint", "uvec2", "uvec3", "uvec4"};
  std::string functions;
  for (const auto& [name, definition] : kDesktopFunctions) {
    if (countWord(code, name) == 0 ||
        Pattern(fmt::format(R"(\b(define|void|float|u?int|[iu]?vec\d|mat\d)\s+{}\b)", name)).isIn(code))
      continue;
    const std::size_t sizes = definition.find('$') == std::string_view::npos ? 1 : kFloats.size();
    for (std::size_t i = 0; i < sizes; ++i)
      functions += absl::StrReplaceAll(std::string(definition),
                                       {{"$F", kFloats[i]}, {"$I", kInts[i]}, {"$U", kUints[i]}});
  }
  return functions;
}

}  // namespace mainimage
