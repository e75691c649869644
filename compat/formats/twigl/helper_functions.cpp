// Written to the definitions that twigl uses. Its noise is the simplex noise of McEwan, Sheets, Gustavson and
// Richardson ("Efficient computational noise in GLSL", 2012): the constants are theirs, since the values
// must be the same.
#include "compat/formats/twigl/helper_functions.h"

#include <fmt/format.h>

#include <array>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"

namespace mainimage {
namespace {

struct Helper {
  std::string_view name;
  std::string_view code;
};

constexpr const char* kNoiseParts = R"(
float twigl_wrap(float x) { return x - 289. * floor(x * (1. / 289.)); }
float twigl_hash(float seed, float cell, float corner) {
  float x = seed + twigl_wrap(cell) + corner;
  return twigl_wrap((34. * x + 1.) * x);
}
float twigl_falloff(float reach, float distanceSquared, float gradientSquared) {
  float near = max(reach - distanceSquared, 0.);
  return near * near * near * near * (1.79284291400159 - .85373472095314 * gradientSquared);
}
)";

// Each noise sums over the corners of its simplex. Corner k steps along the k axes on which the point lies
// farthest.
constexpr auto kHelpers = std::to_array<Helper>({
    {"snoise2D", R"(
float snoise2D(vec2 point) {
  const float unskew = .211324865405187;
  vec2 cell = floor(point + dot(point, vec2(.366025403784439)));
  vec2 inside = point - cell + dot(cell, vec2(unskew));
  vec2 rank = inside.x > inside.y ? vec2(1, 0) : vec2(0, 1);
  float sum = 0.;
  for (int k = 0; k <= 2; k++) {
    vec2 corner = step(float(2 - k), rank), offset = inside - corner + float(k) * unskew;
    float hash = twigl_hash(twigl_hash(0., cell.y, corner.y), cell.x, corner.x);
    float along = 2. * fract(hash * .024390243902439) - 1.;
    vec2 gradient = vec2(along - floor(along + .5), abs(along) - .5);
    sum += twigl_falloff(.5, dot(offset, offset), dot(gradient, gradient)) * dot(gradient, offset);
  }
  return 130. * sum;
})"},
    {"snoise3D", R"(
float snoise3D(vec3 point) {
  const float seventh = .142857142857;
  vec3 cell = floor(point + dot(point, vec3(1. / 3.)));
  vec3 inside = point - cell + dot(cell, vec3(1. / 6.));
  vec3 beatsNext = step(inside.yzx, inside), rank = beatsNext + 1. - beatsNext.zxy;
  float sum = 0.;
  for (int k = 0; k <= 3; k++) {
    vec3 corner = step(float(3 - k), rank), offset = inside - corner + float(k) / 6.;
    float hash = 0.;
    for (int axis = 2; axis >= 0; axis--) hash = twigl_hash(hash, cell[axis], corner[axis]);
    hash -= 49. * floor(hash * seventh * seventh);
    float row = floor(hash * seventh);
    vec2 square = vec2(row, hash - 7. * row) * (2. * seventh) + (.5 * seventh - 1.);
    vec3 gradient = vec3(square, 1. - abs(square.x) - abs(square.y));
    if (gradient.z <= 0.) gradient.xy -= 2. * floor(square) + 1.;
    sum += twigl_falloff(.6, dot(offset, offset), dot(gradient, gradient)) * dot(gradient, offset);
  }
  return 42. * sum;
})"},
    {"snoise4D", R"(
float snoise4D(vec4 point) {
  const float unskew = .138196601125011;
  vec4 cell = floor(point + dot(point, vec4(.309016994374947451)));
  vec4 inside = point - cell + dot(cell, vec4(unskew));
  vec4 rank = vec4(0);
  for (int i = 0; i < 3; i++) {
    for (int j = i + 1; j < 4; j++) {
      float wins = step(inside[j], inside[i]);
      rank[i] += wins;
      rank[j] += 1. - wins;
    }
  }
  float sum = 0.;
  for (int k = 0; k <= 4; k++) {
    vec4 corner = step(float(4 - k), rank), offset = inside - corner + float(k) * unskew;
    float hash = 0.;
    for (int axis = 3; axis >= 0; axis--) hash = twigl_hash(hash, cell[axis], corner[axis]);
    vec3 cube = floor(fract(hash * vec3(1. / 294., 1. / 49., 1. / 7.)) * 7.) * (1. / 7.) - 1.;
    vec4 gradient = vec4(cube, 1.5 - dot(abs(cube), vec3(1)));
    if (gradient.w < 0.) gradient.xyz += 2. * vec3(lessThan(cube, vec3(0))) - 1.;
    sum += twigl_falloff(.6, dot(offset, offset), dot(gradient, gradient)) * dot(gradient, offset);
  }
  return 49. * sum;
})"},
    {"fsnoise", "float fsnoise(vec2 p) { return fract(43758.5453 * sin(dot(p, vec2(12.9898, 78.233)))); }"},
    {"fsnoiseDigits",
     "float fsnoiseDigits(vec2 p) { return fract(437.585453 * sin(dot(p, vec2(.129898, .78233)))); }"},
    {"hsv", R"(
vec3 hsv(float hue, float saturation, float value) {
  vec3 pure = clamp(abs(6. * fract(hue + vec3(3, 2, 1) / 3.) - 3.) - 1., 0., 1.);
  return value * mix(vec3(1), pure, saturation);
})"},
    {"rotate2D", R"(
mat2 rotate2D(float angle) {
  vec2 x = vec2(cos(angle), sin(angle));
  return mat2(x, -x.y, x.x);
})"},
    {"rotate3D", R"(
mat3 rotate3D(float angle, vec3 axis) {
  vec3 unit = normalize(axis), turn = unit * sin(angle);
  return outerProduct(unit, unit) * (1. - cos(angle)) + mat3(cos(angle)) +
         mat3(0, turn.z, -turn.y, -turn.z, 0, turn.x, turn.y, -turn.x, 0);
})"},
});

}  // namespace

std::string twiglHelpersFor(std::string_view code) {
  std::string text;
  for (const Helper& helper : kHelpers) {
    if (countWord(code, helper.name) == 0) continue;
    if (Pattern(fmt::format(R"(\b(float|vec\d|mat\d)\s+{}\s*\()", helper.name)).isIn(code)) continue;
    if (helper.name.starts_with("snoise") && text.empty()) text = kNoiseParts;
    text.append(helper.code).push_back('\n');
  }
  return text;
}

}  // namespace mainimage
