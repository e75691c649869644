#include "runtime/compare/experiment/instrument.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/edits.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage::compare {
namespace {

using glsl::Expression;
using glsl::ExpressionKind;
using glsl::Program;

constexpr double kMinHashFactor = 100;

// This code has no line breaks, so that the author's lines keep their numbers.
constexpr const char* kSwitches =
    "uniform vec4 {place}, {color}, {sites}, {other}; "
    "bool mi_isWrong(float chosen, int site) {{ return int(chosen) == site || chosen < 0.; }} "
    "float mi_hash(float factor) {{ return {other}.z > 0. ? 1. / factor : {other}.w; }} ";
constexpr const char* kForFloats =
    "{0} mi_mod(int site, {0} a, {0} b) {{ return mi_isWrong({1}.x, site) ? a - b * trunc(a / b) : mod(a, "
    "b); }} "
    "{0} mi_atan(int site, {0} y, {0} x) {{ bool w = mi_isWrong({1}.y, site); return atan(w ? x : y, w ? y : "
    "x); }} ";
constexpr const char* kForVectors =
    "{0} mi_mod(int site, {0} a, float b) {{ return mi_mod(site, a, {0}(b)); }} ";
constexpr const char* kForMatrices =
    "{0} mi_turn(int site, {0} m) {{ return mi_isWrong({1}.z, site) ? transpose(m) : m; }} "
    "{0} mi_product(int site, {0} a, {0} b) {{ return mi_isWrong({1}.z, site) && {1}.z > -2. ? b * a : a * "
    "b; }} ";

constexpr const char* kMistakenShade = R"(vec4 mi_shade(vec4 fragCoord) {{
  fragCoord.xy += floor(fragCoord.xy / 2.) * ({other}.x - 2.);
  vec4 color = mi_rightShade(vec4(fragCoord.xy * {place}.xy + {place}.zw, fragCoord.zw));
  vec3 rgb = color.rgb;
  float alpha = clamp(color.a, 0., 1.);
  int curve = int({color}.x), blend = int({color}.z);
  if ({color}.y != 1.) rgb = pow(max(rgb, 0.), vec3({color}.y));
  if (curve == 1) rgb = mix(12.92 * rgb, 1.055 * pow(rgb, vec3(1. / 2.4)) - .055, greaterThan(rgb, vec3(.0031308)));
  if (curve == 2) rgb = mix(rgb / 12.92, pow((rgb + .055) / 1.055, vec3(2.4)), greaterThan(rgb, vec3(.04045)));
  if (blend > 0) rgb = clamp(rgb, 0., 1.) * (blend == 3 ? 1. : alpha) + (blend == 1 ? 0. : 1. - alpha);
  color.rgb = {color}.w > 0. ? rgb.bgr : rgb;
  return {other}.y > 0. ? roundEven(clamp(color, 0., 1.) * 255.) / 255. : color;
}}
)";

constexpr const char* kPlace = "mistakenPlace";
constexpr const char* kColor = "mistakenColor";
constexpr const char* kSites = "mistakenSites";
constexpr const char* kOther = "mistakenOther";

std::string uniformNamed(const char* name) {
  return glsl::mangledName(glsl::Role::Provided, name);
}

std::string withSwitchNames(const char* code) {
  return fmt::format(fmt::runtime(code), fmt::arg("place", uniformNamed(kPlace)),
                     fmt::arg("color", uniformNamed(kColor)), fmt::arg("sites", uniformNamed(kSites)),
                     fmt::arg("other", uniformNamed(kOther)));
}

std::string switchFunctions() {
  std::string text = withSwitchNames(kSwitches);
  for (const char* type : {"float", "vec2", "vec3", "vec4"})
    text += fmt::format(kForFloats, type, uniformNamed(kSites));
  for (const char* type : {"vec2", "vec3", "vec4"}) text += fmt::format(kForVectors, type);
  for (const char* type : {"mat2", "mat3", "mat4"})
    text += fmt::format(kForMatrices, type, uniformNamed(kSites));
  return text;
}

bool calls(const Expression& expression, std::string_view name) {
  return expression.builtin != nullptr && expression.builtin->name == name;
}

bool isSquareMatrix(const glsl::Type& type) {
  return type.isMatrix() && type.rows == type.columns;
}

/// Finds the call sites in one shader stage, and wraps each in a function that can inject its mistake.
class ConstructFinder {
 public:
  ConstructFinder(const Program& program, glsl::Edits& edits, std::function<int(Construct, int token)> number)
      : program_(program), edits_(edits), number_(std::move(number)) {}

  void rewrite() {
    for (const Expression& expression : program_.expressions) {
      // Constant expressions must stay constant, and the prelude is not the author's code.
      if (expression.isConstant || program_.tokens[expression.tokens.first].place.piece == 0) continue;
      if (calls(expression, "mod")) renameCall(expression, Construct::Mod, "mi_mod");
      if (calls(expression, "atan")) renameCall(expression, Construct::Atan, "mi_atan");
      if (calls(expression, "fract") && expression.operands.size() == 1)
        findHashFactor(program_.operand(expression, 0));
      if (isProduct(expression)) wrapProduct(expression);
    }
    // If two wrappings start at the same token, the longer one is outermost; at equal length, the later one
    // is.
    std::ranges::reverse(wrappings_);
    std::ranges::stable_sort(wrappings_, std::greater<>(),
                             [](const Wrapping& each) { return each.span.last; });
    for (const Wrapping& each : wrappings_) edits_.insertBefore(each.span.first, each.opening);
    for (const Wrapping& each : wrappings_) edits_.insertAfter(each.span.last, ")");
  }

  std::set<float> hashFactors;

 private:
  struct Wrapping {
    glsl::Span span;
    std::string opening;
  };

  [[nodiscard]] bool isProduct(const Expression& expression) const {
    return (expression.kind == ExpressionKind::Binary && program_.keyText(expression) == "*") ||
           (expression.kind == ExpressionKind::Assignment && program_.keyText(expression) == "*=");
  }

  void renameCall(const Expression& call, Construct construct, const char* name) {
    const auto isFloat = [&](int operand) {
      return program_.expressions[operand].type.base == glsl::BaseType::Float;
    };
    if (call.operands.size() != 2 || !std::ranges::all_of(call.operands, isFloat)) return;
    edits_.replace({call.keyToken, call.keyToken}, name);
    edits_.insertAfter(call.keyToken + 1, fmt::format("{},", number_(construct, call.keyToken)));
  }

  void wrapProduct(const Expression& product) {
    const Expression& left = program_.operand(product, 0);
    const Expression& right = program_.operand(product, 1);
    const auto wrap = [&](const Expression& part, const char* name) {
      wrappings_.push_back(
          {part.tokens, fmt::format("{}({},", name, number_(Construct::Product, product.keyToken))});
    };
    if (left.type.isVector() && isSquareMatrix(right.type)) wrap(right, "mi_turn");
    if (product.kind == ExpressionKind::Assignment || !isSquareMatrix(left.type)) return;
    if (right.type.isVector()) wrap(left, "mi_turn");
    if (right.type != left.type) return;
    wrap(product, "mi_product");
    edits_.replace({product.keyToken, product.keyToken}, ",");
  }

  [[nodiscard]] bool containsTrigCall(const Expression& expression) const {
    if (expression.kind == ExpressionKind::Call) return false;
    return calls(expression, "sin") || calls(expression, "cos") || calls(expression, "tan") ||
           std::ranges::any_of(expression.operands,
                               [&](int operand) { return containsTrigCall(program_.expressions[operand]); });
  }

  /// Looks for the large factor of a sine, as in fract(sin(x) * 43758.5 + y).
  void findHashFactor(const Expression& expression) {
    if (expression.kind != ExpressionKind::Binary && expression.kind != ExpressionKind::Parenthesized) return;
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
      const Expression& factor = program_.operand(expression, i);
      const bool isLarge = factor.value && factor.type.base == glsl::BaseType::Float &&
                           !factor.type.isMatrix() && !factor.value->empty() &&
                           std::abs(factor.value->front()) >= kMinHashFactor;
      if (isLarge && isProduct(expression) && containsTrigCall(program_.operand(expression, 1 - i))) {
        number_(Construct::Hash, expression.keyToken);
        hashFactors.insert(factor.value->begin(), factor.value->end());
        wrappings_.push_back(
            {factor.tokens, fmt::format("(mi_hash({:e}) *", std::abs(factor.value->front()))});
      } else {
        findHashFactor(factor);
      }
    }
  }

  const Program& program_;
  glsl::Edits& edits_;
  std::function<int(Construct, int token)> number_;
  std::vector<Wrapping> wrappings_;
};

}  // namespace

InstrumentedPass instrument(const Shader& shader, const Pass& pass) {
  InstrumentedPass result;
  const auto addSwitches = [&](const Program& program, glsl::Edits& edits) {
    ConstructFinder finder(program, edits, [&](Construct construct, int token) {
      std::vector<Location>& sites = result.sites[static_cast<std::size_t>(construct)];
      sites.push_back(locate(shader, pass, program.tokens[token].place));
      return static_cast<int>(sites.size());
    });
    finder.rewrite();
    result.hashFactors = finder.hashFactors;
  };
  result.translated = translate(shader, pass, {.firstRewrite = addSwitches});
  result.translated.body.insert(0, switchFunctions());
  wrapShade(result.translated, "mi_rightShade", withSwitchNames(kMistakenShade));
  return result;
}

void setSwitches(UniformValues& uniforms, const Mistakes& mistakes, int stride) {
  const auto number = [](auto choice) { return static_cast<double>(choice); };
  uniforms[kPlace] = {mistakes.x.scale, mistakes.y.scale, mistakes.x.shift, mistakes.y.shift};
  uniforms[kColor] = {number(mistakes.curve), mistakes.exponent, number(mistakes.blend),
                      number(mistakes.swapsRedAndBlue)};
  uniforms[kSites] = {mistakes.sites.begin(), mistakes.sites.end()};
  uniforms[kOther] = {number(stride), number(mistakes.keepsEightBits), number(mistakes.disablesHashes),
                      mistakes.hashFactor};
}

}  // namespace mainimage::compare
