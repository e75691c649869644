// twigl has twelve modes: classic, geek, geeker and geekest, each in ES 1.00, in ES 3.00 and with two render
// targets. The prelude declares what a shorter mode leaves out, in an outer scope, so that one prelude serves
// them all.
#include <fmt/format.h>
#include <array>
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

constexpr const char* kGeekerNames = R"(
uniform vec2 r, m;
uniform float t, f, s;
uniform sampler2D b, b0, b1;
layout(location = 0) out vec4 o;
layout(location = 0) out vec4 o0;
layout(location = 1) out vec4 o1;
const float PI = 3.141592653589793, PI2 = 2. * PI;
)";

struct Helper {
  std::string_view name;
  std::string_view code;
};

// The helper functions follow twigl's definitions. Its noise is the simplex noise of McEwan, Sheets,
// Gustavson and Richardson ("Efficient computational noise in GLSL", 2012). The constants are theirs, since
// the values must match.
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

// Each noise sums over the corners of its simplex. Corner k is offset by 1 along the k axes on which the
// point's position within the cell is largest.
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

/// Returns the GLSL of the helper functions that `code` calls and does not define.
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

UniformTable twiglUniforms() {
  UniformTable table;
  table["resolution"] = table["r"] = {UniformSemantic::Resolution};
  table["mouse"] = table["m"] = bindingOf(normalizedPointer(0));
  table["time"] = table["t"] = {UniformSemantic::Seconds};
  table["frame"] = table["f"] = bindingOf({Formula(Quantity::Frame) + 1});
  table["sound"] = table["s"] = {.constant = {0}};
  return table;
}

Shader readTwigl(const ProgramSource& source, const Origin& origin) {
  static const Pattern declaresFc(R"(\b(vec\d|define)\s+FC\b)");
  static const Pattern readsBack(
      R"(\btex\w+\s*\(\s*(b|backbuffer)([01]?)\s*[,)]|[(,]\s*(backbuffer)([01]?)\s*[,)])");
  const std::string code = withoutComments(textOf(source.fragment));
  ProgramSource whole = source;
  if (!definesMain(code)) {
    whole.fragment.insert(whole.fragment.begin(), {origin.name, "void main() {"});
    const CodePiece& last = whole.fragment.back();
    whole.fragment.push_back(
        {last.file, "}", locateOffset({last}, last.text.find_last_not_of(" \r\n") + 1).line});
  }
  std::string prelude = kGeekerNames + twiglHelpersFor(code);
  if (!declaresFc.isIn(code)) prelude += "#define FC gl_FragCoord\n";
  Shader shader = hostedShader(whole, origin, {twiglUniforms(), prelude});
  if (const std::optional<Match> read = readsBack.find(code)) {
    const std::size_t group = (*read)[1].empty() ? 3 : 1;
    const std::string name((*read)[group]);
    addFeedback(shader, (*read)[group + 1].empty() ? std::vector{name} : std::vector{name + '0', name + '1'},
                Filter::Linear);
  }
  return shader;
}

Guess detectTwigl(const Clues& clues) {
  const std::string& code = clues.code;
  if (!clues.hasMain) {
    static const Pattern geekest(R"(\bFC\b|\bo[01]?(\.\w+)?\s*[-+*/]?=|\bgl_FragColor\b)");
    return geekest.isIn(code) ? Guess{Guess::Possible, "it is a bare body, as in twigl's geekest mode"}
                              : Guess();
  }
  if (clues.usesWebsiteUniforms()) {
    static const Pattern classic(R"(\bbackbuffer[01]\b|\boutColor[01]?\b|uniform\s+float\s+(frame|sound)\b)");
    static const Pattern precision(R"(precision\s+(\w+)\s+float)");
    if (classic.isIn(code)) return {Guess::VeryLikely, "it uses the names of twigl's classic mode"};
    const std::optional<Match> stated = precision.find(code);
    if (!stated || (*stated)[1] != "highp") return {Guess::Fallback};
    return {Guess::Possible, "it starts as twigl's classic mode does (the mouse has y up)"};
  }
  static const Pattern geek(R"(\buniform\s+(\w+\s+)?(vec2\s+(m\s*,\s*)?r|float\s+t)\s*[,;])");
  static const Pattern geeker(R"(\bFC\b|/\s*r\b|\br\.[xy]|\bo[01]?(\.\w+)?\s*[-+*/]?=|[-+*(,]\s*t\b)");
  if (geek.isIn(code)) return {Guess::Possible, "it uses the names of twigl's geek mode"};
  if (!clues.declaresNothing() || !geeker.isIn(code)) return {};
  return {Guess::Possible, "it declares no uniform, as in twigl's geeker mode"};
}

}  // namespace

extern const Format kTwiglFormat = {
    .name = "twigl",
    .traits = {.glsl = HostTraits::Glsl::WebGl1Or2, .showsAlpha = true, .declaresUniforms = true},
    .detect = detectTwigl,
    .read = readTwigl,
    .website = "twigl",
    .feedsWellKnownUniforms = true};

}  // namespace mainimage
