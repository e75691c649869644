#include "compat/formats/isf/es100.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compat/glsl/parse/builtins.h"

namespace mainimage::isf {
namespace {

using glsl::BaseType;
using glsl::Expression;
using glsl::ExpressionKind;
using glsl::kNone;
using glsl::Program;

struct Polyfill {
  std::string_view name;
  std::string_view type;  // It is empty if the body suits a float and every vector.
  const char* body;       // Its parameter is a.
};

constexpr const char* kRoundEven = "return floor(a + .5) - step(mod(a + 1.5, 2.), 0. * a);";
constexpr auto kPolyfills = std::to_array<Polyfill>({
    {"round", "", kRoundEven},
    {"roundEven", "", kRoundEven},
    {"trunc", "", "return sign(a) * floor(abs(a));"},
    {"sinh", "", "return .5 * (exp(a) - exp(-a));"},
    {"cosh", "", "return .5 * (exp(a) + exp(-a));"},
    {"tanh", "", "return 1. - 2. / (exp(2. * clamp(a, -20., 20.)) + 1.);"},
    {"asinh", "", "return sign(a) * log(abs(a) + sqrt(a * a + 1.));"},
    {"acosh", "", "return log(a + sqrt(a * a - 1.));"},
    {"atanh", "", "return .5 * log((1. + a) / (1. - a));"},
    {"isnan", "float", "return !(a <= 0. || a >= 0.);"},
    {"isinf", "float", "return abs(a) > 3.4e38;"},
    {"determinant", "mat2", "return a[0].x * a[1].y - a[0].y * a[1].x;"},
    {"determinant", "mat3", "return dot(a[0], cross(a[1], a[2]));"},
    {"transpose", "mat2", "return mat2(a[0].x, a[1].x, a[0].y, a[1].y);"},
    {"transpose", "mat3",
     "return mat3(a[0].x, a[1].x, a[2].x, a[0].y, a[1].y, a[2].y, a[0].z, a[1].z, a[2].z);"},
    {"inverse", "mat2",
     "return mat2(a[1].y, -a[0].y, -a[1].x, a[0].x) / (a[0].x * a[1].y - a[0].y * a[1].x);"},
    {"inverse", "mat3",
     "vec3 x = cross(a[1], a[2]), y = cross(a[2], a[0]), z = cross(a[0], a[1]); "
     "return mat3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z) / dot(a[0], x);"},
});

/// Returns the body of a function that does what the call does, or "" if none is needed or known.
std::string polyfillFor(const Program& program, const Expression& call) {
  const std::string_view name = call.builtin->name;
  const glsl::Type& first = program.operand(call, 0).type;
  const std::string floats = keywordOf(glsl::Type{BaseType::Float, call.type.rows});
  if (name == "mix" && program.operand(call, call.operands.size() - 1).type.base == BaseType::Bool)
    return fmt::format("return mix(a, b, {}(c));", floats);
  if (first.base == BaseType::Int) {
    const bool isScalar = first.isScalar();
    if (name == "abs") return fmt::format("return a * {}(sign({}(a)));", keywordOf(first), floats);
    if (name == "sign") return fmt::format("return {}(sign({}(a)));", keywordOf(first), floats);
    if (name == "min" && isScalar) return "return a < b ? a : b;";
    if (name == "max" && isScalar) return "return a > b ? a : b;";
    if (name == "clamp" && isScalar) return "return a < b ? b : a > c ? c : a;";
    return "";
  }
  const auto* found = std::ranges::find_if(kPolyfills, [&](const Polyfill& each) {
    return each.name == name && (each.type.empty() || each.type == keywordOf(first));
  });
  return found == kPolyfills.end() ? "" : found->body;
}

std::string definitionOf(const Program& program, const Expression& call, std::string_view name,
                         std::string_view body) {
  std::vector<std::string> parameters;
  for (const int operand : call.operands) {
    const char letter = static_cast<char>('a' + parameters.size());
    parameters.push_back(fmt::format("{} {}", keywordOf(program.expressions[operand].type), letter));
  }
  return fmt::format("{} port_{}({}) {{ {} }}\n", keywordOf(call.type), name, fmt::join(parameters, ", "),
                     body);
}

bool isVariable(const Expression& expression, int variable) {
  return expression.kind == ExpressionKind::Variable && expression.symbol == variable;
}

/// Counts the assignments, increments and `out` arguments of each variable.
std::vector<int> countWrites(const Program& program) {
  std::vector<int> writes(program.variables.size());
  for (const Expression& expression : program.expressions) {
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
      const Expression& operand = program.operand(expression, i);
      if (operand.kind != ExpressionKind::Variable || expression.keyToken == kNone) continue;
      const std::string& key = program.keyText(expression);
      const bool isOutArgument =
          expression.kind == ExpressionKind::Call &&
          program.variables[program.functions[expression.symbol].parameters.at(i)].direction !=
              glsl::Direction::In;
      if (isOutArgument || key == "++" || key == "--" ||
          (expression.kind == ExpressionKind::Assignment && i == 0))
        ++writes[operand.symbol];
    }
  }
  return writes;
}

/// Returns the counter of a loop that WebGL 1 allows, or kNone.
int counterOf(const Program& program, const glsl::Statement& loop, const std::vector<int>& writes) {
  if (loop.children.size() != 2 || loop.expressions.size() != 2) return kNone;
  const std::vector<int>& declared = program.statements[loop.children[0]].variables;
  if (declared.size() != 1) return kNone;
  const glsl::Variable& counter = program.variables[declared[0]];
  const auto usesConstant = [&](const Expression& expression, std::initializer_list<std::string_view> keys) {
    return !expression.operands.empty() && expression.keyToken != kNone &&
           std::ranges::count(keys, program.keyText(expression)) > 0 &&
           isVariable(program.operand(expression, 0), declared[0]) &&
           (expression.operands.size() == 1 || program.operand(expression, 1).isConstant);
  };
  const bool counts =
      counter.type.isScalar() && counter.initializer != kNone &&
      program.expressions[counter.initializer].isConstant && writes[declared[0]] == 1 &&
      usesConstant(program.expressions[loop.expressions[0]], {"<", "<=", ">", ">=", "==", "!="}) &&
      usesConstant(program.expressions[loop.expressions[1]], {"++", "--", "+=", "-="});
  return counts ? declared[0] : kNone;
}

/// Returns the semicolons between the brackets after a loop's keyword, and then the closing bracket.
std::vector<int> separatorsAfter(const Program& program, int keyword) {
  std::vector<int> separators;
  for (int at = keyword + 2, depth = 1; depth > 0; ++at) {
    const glsl::Token& token = program.tokens[at];
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth == 0 || token.is(";")) separators.push_back(at);
  }
  return separators;
}

/// A `for` loop keeps its text in order, so its new iterations alternate: one runs the test and the body, and
/// the next one the step.
void boundLoop(const Program& program, const glsl::Statement& loop, glsl::Edits& edits) {
  const std::string counted = "for (int port_i = 0; port_i < 1000000; port_i++) {";
  const int keyword = loop.tokens.first;
  const std::vector<int> separators = separatorsAfter(program, keyword);
  const auto replace = [&](int token, const std::string& text) { edits.replace({token, token}, text); };
  if (separators.size() == 1) {
    replace(keyword, counted + " if (!");
    replace(separators[0], ")) break;");
    return edits.insertAfter(loop.tokens.last, "}");
  }
  edits.replace({keyword, keyword + 1}, "{");
  replace(separators[0],
          "; bool port_steps = true; " + counted + " port_steps = !port_steps; if (!port_steps) { if (!(");
  replace(separators[1],
          separators[1] == separators[0] + 1 ? "true)) break; } else {" : ")) break; } else {");
  replace(separators[2], "; continue; }");
  edits.insertAfter(loop.tokens.last, "} }");
}

}  // namespace

void replaceLaterBuiltins(const Program& program, glsl::Edits& edits, std::set<std::string>& functions) {
  for (const Expression& expression : program.expressions) {
    const glsl::Span key = {expression.keyToken, expression.keyToken};
    if (expression.kind == ExpressionKind::Literal && expression.type.base == BaseType::Float) {
      const std::string& text = program.tokens[expression.tokens.first].text;
      if (text.ends_with('f') || text.ends_with('F'))
        edits.replace(expression.tokens, text.substr(0, text.size() - 1));
    }
    const bool isModulo = expression.kind == ExpressionKind::Binary && program.keyText(expression) == "%" &&
                          expression.type.base == BaseType::Int;
    const bool isCall = expression.builtin != nullptr && !expression.operands.empty();
    const std::string body = isModulo ? "return a - a / b * b;"
                             : isCall ? polyfillFor(program, expression)
                                      : "";
    if (body.empty()) continue;
    if (expression.value && expression.type.isScalar()) {  // A call of ours would not be a constant.
      edits.replace(
          expression.tokens,
          fmt::format("({})", glsl::spellLiteral({expression.type.base, expression.value->front()})));
      continue;
    }
    const std::string_view name = isModulo ? "mod" : expression.builtin->name;
    functions.insert(definitionOf(program, expression, name, body));
    edits.replace(key, isModulo ? "," : fmt::format("port_{}", name));
    if (!isModulo) continue;
    edits.insertBefore(expression.tokens.first, "port_mod(");
    edits.insertAfter(expression.tokens.last, ")");
  }
}

std::optional<int> boundLoops(const Program& program, glsl::Edits& edits) {
  const std::vector<int> writes = countWrites(program);
  std::set<int> counters;
  for (const glsl::Statement& loop : program.statements) {
    if (loop.kind != glsl::StatementKind::Loop) continue;
    if (program.tokens[loop.tokens.first].is("do")) return loop.tokens.first;
    const int counter = counterOf(program, loop, writes);
    if (counter == kNone) boundLoop(program, loop, edits);
    counters.insert(counter);
  }
  std::vector<bool> mayIndex;
  for (const Expression& expression : program.expressions) {
    if (expression.kind == ExpressionKind::Index && !mayIndex[expression.operands[1]])
      return expression.keyToken;
    // A built-in function of ints has become one of ours, which an index may not call.
    const bool isCall = expression.kind == ExpressionKind::Call ||
                        (expression.type.base == BaseType::Int &&
                         (expression.builtin != nullptr ||
                          (expression.keyToken != kNone && program.keyText(expression) == "%")));
    mayIndex.push_back(expression.isConstant ||
                       (expression.kind == ExpressionKind::Variable
                            ? counters.contains(expression.symbol)
                            : !isCall && std::ranges::all_of(expression.operands,
                                                             [&](int each) { return mayIndex[each]; })));
  }
  return std::nullopt;
}

}  // namespace mainimage::isf
