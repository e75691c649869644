#include <fmt/format.h>

#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

/// The length of what `expression` indexes, if its index could be out of range; or kNone.
int lengthToKeepWithin(const Program& program, const Expression& expression) {
  if (expression.kind != ExpressionKind::Index) return kNone;
  const Expression& index = program.operand(expression, 1);
  const bool isInteger = index.type == Type{BaseType::Int} || index.type == Type{BaseType::Uint};
  return isInteger && !index.isConstant ? program.operand(expression, 0).type.length() : kNone;
}

}  // namespace

void clampIndices(const Program& program, Edits& edits, const SkipMask& expressions) {
  for (const Expression& expression : program.expressions) {
    const int length = lengthToKeepWithin(program, expression);
    if (length == kNone || isSkipped(expressions, &expression - program.expressions.data())) continue;
    const Expression& index = program.operand(expression, 1);
    const bool isUnsigned = index.type == Type{BaseType::Uint};
    const bool isList = index.kind == ExpressionKind::Binary && program.keyText(index) == ",";
    edits.insertAfter(expression.keyToken, isList ? "clamp((" : "clamp(");
    edits.insertBefore(expression.tokens.last, fmt::format("{2}, 0{1}, {0}{1})", length - 1,
                                                           isUnsigned ? "u" : "", isList ? ")" : ""));
  }
}

void wrapIndices(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    const int length = lengthToKeepWithin(program, expression);
    if (length == kNone) continue;
    // Adding the length first takes -1 to the last element.
    edits.insertAfter(expression.keyToken, "(uint((");
    edits.insertBefore(expression.tokens.last, fmt::format(")) + {0}u) % {0}u", length));
  }
}

}  // namespace mainimage::glsl
