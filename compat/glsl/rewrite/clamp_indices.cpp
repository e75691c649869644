#include <fmt/format.h>

#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

/// Returns the length of what `expression` indexes, or kNone if the index cannot be out of range.
int indexedLength(const Program& program, const Expression& expression) {
  if (expression.kind != ExpressionKind::Index) return kNone;
  const Expression& index = program.operand(expression, 1);
  const bool isInteger = index.type == Type{BaseType::Int} || index.type == Type{BaseType::Uint};
  return isInteger && !index.isConstant ? program.operand(expression, 0).type.length() : kNone;
}

}  // namespace

void clampIndices(const Program& program, Edits& edits, const SkipMask& expressions) {
  for (const Expression& expression : program.expressions) {
    const int length = indexedLength(program, expression);
    if (length == kNone || isSkipped(expressions, &expression - program.expressions.data())) continue;
    const Expression& index = program.operand(expression, 1);
    const bool isUnsigned = index.type == Type{BaseType::Uint};
    const bool isComma = index.kind == ExpressionKind::Binary && program.keyText(index) == ",";
    edits.insertAfter(expression.keyToken, isComma ? "clamp((" : "clamp(");
    edits.insertBefore(expression.tokens.last, fmt::format("{2}, 0{1}, {0}{1})", length - 1,
                                                           isUnsigned ? "u" : "", isComma ? ")" : ""));
  }
}

void wrapIndices(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    const int length = indexedLength(program, expression);
    if (length == kNone) continue;
    // The length is added before the modulo, so that index -1 wraps to the last element.
    edits.insertAfter(expression.keyToken, "(uint((");
    edits.insertBefore(expression.tokens.last, fmt::format(")) + {0}u) % {0}u", length));
  }
}

}  // namespace mainimage::glsl
