#include <fmt/core.h>

#include "compat/rewrite/rewrites.h"

namespace mainimage::glsl {

void clampIndices(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    if (expression.kind != ExpressionKind::Index) continue;
    const Expression& index = program.operand(expression, 1);
    const int length = program.operand(expression, 0).type.length();
    const bool isUnsigned = index.type == Type{Base::Uint};
    if (index.isConstant || length == kNone || (!isUnsigned && index.type != Type{Base::Int})) continue;
    edits.insertAfter(expression.keyToken, "clamp((");
    edits.insertBefore(expression.tokens.last,
                       fmt::format("), 0{1}, {0}{1})", length - 1, isUnsigned ? "u" : ""));
  }
}

}  // namespace mainimage::glsl
