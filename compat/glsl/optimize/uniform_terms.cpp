#include "compat/glsl/optimize/uniform_terms.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

/// Writes `expression` with other text for its operands.
std::string spellOperation(const Program& program, const Expression& expression,
                           const std::vector<std::string>& operands) {
  const std::string& key = program.keyText(expression);
  const std::string list = fmt::format("({})", fmt::join(operands, ", "));
  switch (expression.kind) {
    case ExpressionKind::Literal: return key;
    case ExpressionKind::Call: return mangledName(program.functions[expression.symbol]) + list;
    case ExpressionKind::BuiltinCall: return std::string(expression.builtin->name) + list;
    case ExpressionKind::Constructor: return spellType(program, expression.type) + list;
    case ExpressionKind::Prefix: return key + list;
    case ExpressionKind::Binary: return fmt::format("({} {} {})", operands[0], key, operands[1]);
    case ExpressionKind::Ternary: return fmt::format("{} ? {} : {}", operands[0], operands[1], operands[2]);
    case ExpressionKind::Index:
      return fmt::format("{0}[clamp({1}, 0{3}, {2}{3})]", operands[0], operands[1],
                         program.operand(expression, 0).type.length() - 1,
                         program.operand(expression, 1).type.base == BaseType::Uint ? "u" : "");
    default: return operands[0] + '.' + mangledName(Role::Member, key);
  }
}

}  // namespace

UniformTerms::UniformTerms(const Program& program)
    : program_(program), isLocalStruct_(program.structs.size()) {
  for (std::size_t index = 0; index < isLocalStruct_.size(); ++index) {
    isLocalStruct_[index] = std::ranges::any_of(program.functions, [&](const Function& function) {
      return function.body != kNone &&
             contains(program.statements[function.body].tokens, program.structs[index].keyword);
    });
  }
}

int UniformTerms::named(const Variable& variable) {
  return add({.type = variable.type,
              .name = mangledName(variable),
              .isConstant = variable.storage != Storage::Uniform});
}

int UniformTerms::zero(const Type& type) {
  return type.isArray() ? kNone : define(type, zeroValue(program_, type), {}, 0);
}

int UniformTerms::apply(const Expression& expression, const std::vector<int>& operands) {
  if (expression.value && (expression.isUndefinedFold || expression.kind == ExpressionKind::Length))
    return define(expression.type, spellConstant(expression.type, *expression.value), {}, 0);
  if (expression.kind == ExpressionKind::Length || takesDerivatives(expression)) return kNone;
  return call(expression, operands, {}, false, costOf(program_, expression));
}

int UniformTerms::call(const Expression& expression, const std::vector<int>& arguments,
                       const std::map<int, int>& globals, bool readsUniforms, double cost) {
  std::vector<std::string> names;
  for (const int argument : arguments) {
    if (argument == kNone) return kNone;
    names.push_back(terms_[argument].name);
  }
  UniformTerm term{.type = expression.type, .inputs = arguments, .cost = cost, .isConstant = !readsUniforms};
  for (const auto& [global, value] : globals) {
    if (value == kNone) return kNone;
    term.code += fmt::format("{} = {}; ", mangledName(program_.variables[global]), terms_[value].name);
    term.inputs.push_back(value);
  }
  term.code +=
      fmt::format("{} $ = {};", spellType(program_, term.type), spellOperation(program_, expression, names));
  return add(std::move(term));
}

int UniformTerms::select(int condition, int ifTrue, int ifFalse) {
  if (ifTrue == ifFalse) return ifTrue;
  if (condition == kNone || ifTrue == kNone || ifFalse == kNone) return kNone;
  return define(
      terms_[ifTrue].type,
      fmt::format("{} ? {} : {}", terms_[condition].name, terms_[ifTrue].name, terms_[ifFalse].name),
      {condition, ifTrue, ifFalse}, 1);
}

int UniformTerms::update(int whole, const std::string& change, int value) {
  if (whole == kNone || value == kNone) return kNone;
  return define(terms_[whole].type, fmt::format("{}; ${} {}", terms_[whole].name, change, terms_[value].name),
                {whole, value}, 1);
}

int UniformTerms::counter(int loop, const Type& type, double first, double stride) {
  // A float is added up as the loop does it, for the same rounding.
  return add(
      {.type = type,
       .code = fmt::format("{} $ = {}; for (int mi_i = 0; mi_i < mi_element; ++mi_i) $ += {};",
                           keywordOf(type), spellConstant(type, {first}), spellConstant(type, {stride})),
       .isConstant = false,
       .loop = loop});
}

int UniformTerms::define(const Type& type, const std::string& value, std::vector<int> inputs, double cost) {
  return add({.type = type,
              .code = fmt::format("{} $ = {};", spellType(program_, type), value),
              .inputs = std::move(inputs),
              .cost = cost});
}

int UniformTerms::add(UniformTerm term) {
  const Type& type = term.type;
  const bool isDeclarable = program_.holdsOnlyNumbers(type) && !type.isArray() &&
                            (type.base != BaseType::Struct || !isLocalStruct_[type.structure]);
  if (!term.code.empty() && !isDeclarable) return kNone;
  for (const int index : term.inputs) {
    const UniformTerm& input = terms_[index];
    if (input.loop != kNone && term.loop != kNone && input.loop != term.loop) return kNone;
    term.loop = std::max(term.loop, input.loop);
    term.isConstant &= input.isConstant;
  }
  for (const int input : term.inputs) term.cost += terms_[input].loop == term.loop ? terms_[input].cost : 0;
  if (term.isConstant) term.cost = 0;
  const auto [entry, isNew] = known_.try_emplace(fmt::format("{} {}{}", term.loop, term.name, term.code),
                                                 static_cast<int>(terms_.size()));
  if (!isNew) return entry->second;
  if (term.name.empty()) term.name = fmt::format("mi_term{}", terms_.size());
  term.code = absl::StrReplaceAll(term.code, {{"$", term.name}});
  terms_.push_back(std::move(term));
  return entry->second;
}

std::string UniformTerms::codeOf(const std::set<int>& wanted) const {
  std::set<int> needed = wanted;
  for (int term = static_cast<int>(terms_.size()); term-- > 0;) {
    if (needed.contains(term)) needed.insert(terms_[term].inputs.begin(), terms_[term].inputs.end());
  }
  std::string code;
  for (const int term : needed) {
    if (!terms_[term].code.empty()) code += fmt::format("  {}\n", terms_[term].code);
  }
  return code;
}

double costOf(const Program& program, const Expression& expression) {
  const double components = expression.type.rows * expression.type.columns;
  if (expression.isConstant) return 0;
  if (expression.kind == ExpressionKind::Binary || expression.kind == ExpressionKind::Assignment)
    return program.keyText(expression) == "=" || program.keyText(expression) == "," ? 0 : components;
  if (expression.builtin == nullptr) return 0;
  const std::string_view name = expression.builtin->name;
  if (name.starts_with("tex")) return name == "textureSize" ? 2 : name.starts_with("texel") ? 50 : 150;
  if (countWord("pow tan atan tanh", name) > 0) return 40 * components;
  if (countWord("sin cos asin acos exp exp2 log log2", name) > 0) return 25 * components;
  return countWord("length distance normalize sqrt inversesqrt smoothstep", name) > 0 ? 12 : 2 * components;
}

}  // namespace mainimage::glsl
