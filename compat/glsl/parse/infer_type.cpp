#include <algorithm>
#include <array>

#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {
namespace {

Type typeOfBinary(const std::string& op, const Type& left, const Type& right) {
  constexpr auto kTests =
      std::to_array<std::string_view>({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "^^"});
  if (op == ",") return right;
  if (std::ranges::find(kTests, op) != kTests.end()) return {BaseType::Bool};
  if (!left.isNumeric() || !right.isNumeric()) return {};
  if (op == "<<" || op == ">>") return left;

  const BaseType base = std::max({left.base, right.base, BaseType::Int});
  if (op == "*" && left.isMatrix() && !right.isScalar()) return {base, left.rows, right.columns};
  if (op == "*" && left.isVector() && right.isMatrix()) return {base, right.columns};
  const Type& wider = left.isScalar() ? right : left;
  return {base, wider.rows, wider.columns};
}

}  // namespace

Type inferType(const Program& program, const Expression& expression) {
  const auto typeOf = [&](std::size_t index) { return program.operand(expression, index).type; };
  switch (expression.kind) {
    case ExpressionKind::Literal:
    case ExpressionKind::BuiltinCall:
    case ExpressionKind::Constructor: return expression.type;
    case ExpressionKind::Variable: return program.variables[expression.symbol].type;
    case ExpressionKind::Call: return program.functions[expression.symbol].returnType;
    case ExpressionKind::Parenthesized:
    case ExpressionKind::Prefix:
    case ExpressionKind::Postfix:
    case ExpressionKind::Assignment: return typeOf(0);
    case ExpressionKind::Index: return typeOf(0).element();
    case ExpressionKind::Member: return program.structs[typeOf(0).structure].fields[expression.symbol].type;
    case ExpressionKind::Swizzle:
      if (!typeOf(0).isNumeric()) return {};
      return {typeOf(0).base, static_cast<int>(program.keyText(expression).size())};
    case ExpressionKind::Length: return {BaseType::Int};
    case ExpressionKind::Binary: return typeOfBinary(program.keyText(expression), typeOf(0), typeOf(1));
    case ExpressionKind::Ternary: return typeOf(1).base < typeOf(2).base ? typeOf(2) : typeOf(1);
  }
  return {};
}

}  // namespace mainimage::glsl
