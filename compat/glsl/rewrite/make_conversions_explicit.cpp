#include <algorithm>
#include <array>

#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

/// Finds the base type that each expression is used as. It is Unknown where nothing converts the expression.
class ConversionFinder {
 public:
  explicit ConversionFinder(const Program& program)
      : usedAs(program.expressions.size(), BaseType::Unknown), program_(program) {
    for (const Expression& expression : program.expressions) visit(expression);
    for (const Variable& variable : program.variables) {
      if (variable.initializer != kNone) usedAs[variable.initializer] = variable.type.base;
    }
    for (const Statement& statement : program.statements) {
      if (statement.kind == StatementKind::Return && !statement.expressions.empty())
        usedAs[statement.expressions.front()] = program.functions[statement.function].returnType.base;
    }
  }

  std::vector<BaseType> usedAs;

 private:
  void visit(const Expression& expression) {
    constexpr auto kKeepsTypes = std::to_array<std::string_view>({",", "<<", ">>", "<<=", ">>="});
    const std::vector<int>& operands = expression.operands;
    std::vector<Type> types;
    types.reserve(operands.size());
    for (const int operand : operands) types.push_back(program_.expressions[operand].type);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      BaseType& base = usedAs[operands[i]];
      switch (expression.kind) {
        case ExpressionKind::Binary:
        case ExpressionKind::Assignment:
          if (std::ranges::count(kKeepsTypes, program_.keyText(expression)) > 0) break;
          base = expression.kind == ExpressionKind::Binary ? std::max(types[0].base, types[1].base)
                                                           : types[0].base;
          break;
        case ExpressionKind::Ternary: base = expression.type.base; break;
        case ExpressionKind::BuiltinCall: base = expression.builtin->parameterBase(i, types); break;
        case ExpressionKind::Call: base = baseOfParameter(program_.functions[expression.symbol], i); break;
        case ExpressionKind::Constructor: base = baseOfPart(expression.type, i); break;
        default: break;
      }
    }
  }

  [[nodiscard]] BaseType baseOfParameter(const Function& function, std::size_t index) const {
    const Variable& parameter = program_.variables[function.parameters[index]];
    return parameter.direction == Direction::In ? parameter.type.base : BaseType::Unknown;
  }

  /// The constructors of scalars, vectors and matrices convert their arguments in every version.
  [[nodiscard]] BaseType baseOfPart(const Type& type, std::size_t index) const {
    if (type.isArray()) return type.base;
    if (type.base != BaseType::Struct) return BaseType::Unknown;
    const std::vector<Field>& fields = program_.structs[type.structure].fields;
    return index < fields.size() ? fields[index].type.base : BaseType::Unknown;
  }

  const Program& program_;
};

/// This edits the first and last tokens themselves, to stay inside what other rewrites insert.
void construct(Edits& edits, Span span, const Type& type) {
  edits.replace({span.first, span.first}, keywordOf(type) + '(' + edits.at(span.first).text);
  edits.replace({span.last, span.last}, edits.at(span.last).text + ')');
}

}  // namespace

void makeConversionsExplicit(const Program& program, Edits& edits) {
  const std::vector<BaseType> usedAs = ConversionFinder(program).usedAs;
  // Another rewrite has erased or folded these, with all their operands.
  std::vector<bool> isReplaced(program.expressions.size());
  for (std::size_t index = program.expressions.size(); index-- > 0;) {
    const Expression& expression = program.expressions[index];
    isReplaced[index] = isReplaced[index] || edits.at(expression.tokens.first).text.empty();
    const bool isFolded = expression.isUndefinedFold && edits.at(expression.tokens.last).text.empty();
    for (const int operand : expression.operands) isReplaced[operand] = isReplaced[index] || isFolded;
  }
  for (std::size_t index = 0; index < program.expressions.size(); ++index) {
    const Expression& expression = program.expressions[index];
    const Type& type = expression.type;
    if (isReplaced[index] || !type.isNumeric()) continue;
    if (expression.kind == ExpressionKind::Swizzle && program.operand(expression, 0).type.isScalar()) {
      edits.erase({expression.keyToken - 1, expression.keyToken});
      if (type.isVector()) construct(edits, expression.tokens, type);
    }
    const BaseType wanted = usedAs[index];
    if (type.base < BaseType::Int || wanted <= type.base || wanted > BaseType::Float) continue;
    const int first = expression.tokens.first;
    if (expression.kind == ExpressionKind::Literal && edits.at(first).text == program.tokens[first].text) {
      edits.replace(expression.tokens, spellLiteral({wanted, convertTo(wanted, expression.value->front())}));
    } else {
      construct(edits, expression.tokens, {wanted, type.rows});
    }
  }
}

}  // namespace mainimage::glsl
