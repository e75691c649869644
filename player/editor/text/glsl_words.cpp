#include "player/editor/text/glsl_words.h"

#include <absl/strings/str_split.h>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr const char* kKeywordList =
    "attribute break case centroid const continue default discard do else false flat for highp if in inout "
    "invariant layout lowp mediump out precision return smooth struct switch true uniform varying while";

constexpr const char* kTypeList =
    "void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 "
    "mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 sampler2D sampler3D samplerCube";

constexpr const char* kInputList =
    "vec3 iResolution; float iTime; float iTimeDelta; int iFrame; float iFrameRate; vec4 iMouse; vec4 iDate;"
    "float iSampleRate; float iChannelTime[4]; vec3 iChannelResolution[4]; sampler iChannel0; sampler "
    "iChannel1;"
    "sampler iChannel2; sampler iChannel3; vec4 gl_FragCoord";

// T is a float or a vector of floats, and I, U and B are the same for int, uint and bool.
constexpr const char* kFunctionList = R"(
  T radians(T degrees); T degrees(T radians); T sin(T angle); T cos(T angle); T tan(T angle);
  T asin(T x); T acos(T x); T atan(T y, T x); T atan(T slope);
  T sinh(T x); T cosh(T x); T tanh(T x); T asinh(T x); T acosh(T x); T atanh(T x);
  T pow(T x, T y); T exp(T x); T log(T x); T exp2(T x); T log2(T x); T sqrt(T x); T inversesqrt(T x);
  T abs(T x); T sign(T x); T floor(T x); T ceil(T x); T trunc(T x); T round(T x); T roundEven(T x); T fract(T x);
  T mod(T x, T y); T modf(T x, out T whole); T min(T x, T y); T max(T x, T y); T clamp(T x, T low, T high);
  T mix(T x, T y, T amount); T mix(T x, T y, B choosesY); T step(T edge, T x); T smoothstep(T edge0, T edge1, T x);
  B isnan(T x); B isinf(T x);
  I floatBitsToInt(T x); U floatBitsToUint(T x); T intBitsToFloat(I x); T uintBitsToFloat(U x);
  uint packSnorm2x16(vec2 v); uint packUnorm2x16(vec2 v); uint packHalf2x16(vec2 v);
  vec2 unpackSnorm2x16(uint bits); vec2 unpackUnorm2x16(uint bits); vec2 unpackHalf2x16(uint bits);
  float length(T x); float distance(T a, T b); float dot(T a, T b); vec3 cross(vec3 a, vec3 b); T normalize(T x);
  T faceforward(T normal, T incident, T reference); T reflect(T incident, T normal);
  T refract(T incident, T normal, float eta);
  mat matrixCompMult(mat a, mat b); mat outerProduct(vec column, vec row); mat transpose(mat m);
  float determinant(mat m); mat inverse(mat m);
  bvec lessThan(vec a, vec b); bvec lessThanEqual(vec a, vec b); bvec greaterThan(vec a, vec b);
  bvec greaterThanEqual(vec a, vec b); bvec equal(vec a, vec b); bvec notEqual(vec a, vec b);
  bool any(bvec x); bool all(bvec x); bvec not(bvec x);
  ivec textureSize(sampler s, int lod); vec4 texture(sampler s, vec uv); vec4 texture(sampler s, vec uv, float bias);
  vec4 textureLod(sampler s, vec uv, float lod); vec4 textureGrad(sampler s, vec uv, vec dx, vec dy);
  vec4 textureOffset(sampler s, vec uv, ivec offset); vec4 textureLodOffset(sampler s, vec uv, float lod, ivec offset);
  vec4 textureGradOffset(sampler s, vec uv, vec dx, vec dy, ivec offset);
  vec4 textureProj(sampler s, vec uvw); vec4 textureProjLod(sampler s, vec uvw, float lod);
  vec4 textureProjGrad(sampler s, vec uvw, vec dx, vec dy);
  vec4 texelFetch(sampler s, ivec texel, int lod); vec4 texelFetchOffset(sampler s, ivec texel, int lod, ivec offset);
  T dFdx(T x); T dFdy(T x); T fwidth(T x))";

std::map<std::string, GlslWord, std::less<>> listGlslWords() {
  std::map<std::string, GlslWord, std::less<>> words;
  const auto add = [&](WordKind kind, const std::string& list, char separator) {
    for (const std::string& entry : std::vector<std::string>(absl::StrSplit(list, separator))) {
      const std::string_view signature = trim(entry);
      const std::string_view head = signature.substr(0, signature.find_first_of("(["));
      GlslWord& word = words[std::string(head.substr(head.rfind(' ') + 1))];
      word.kind = kind;
      if (separator == ';') word.signatures.emplace_back(signature);
    }
  };
  add(WordKind::Keyword, kKeywordList, ' ');
  add(WordKind::Type, kTypeList, ' ');
  add(WordKind::Input, kInputList, ';');
  add(WordKind::Function, kFunctionList, ';');
  return words;
}

}  // namespace

const std::map<std::string, GlslWord, std::less<>>& glslWords() {
  static const auto words = listGlslWords();
  return words;
}

const GlslWord* findGlslWord(std::string_view name) {
  const auto found = glslWords().find(name);
  return found == glslWords().end() ? nullptr : &found->second;
}

}  // namespace mainimage
