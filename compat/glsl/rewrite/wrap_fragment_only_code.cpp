#include <fmt/format.h>

#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void wrapFragmentOnlyCode(const Program& program, Edits& edits) {
  for (const Statement& statement : program.statements) {
    if (statement.kind != StatementKind::Discard) continue;
    const std::string zero = zeroValue(program, program.functions[statement.function].returnType);
    edits.replace({statement.tokens.first, statement.tokens.first},
                  fmt::format("MI_DISCARD(return {})", zero));
  }
  for (const Expression& call : program.expressions) {
    if (call.builtin == nullptr) continue;
    if (call.builtin->isDerivative) {
      edits.replace({call.keyToken, call.keyToken}, fmt::format("MI_DERIVATIVE({})", call.builtin->name));
    }
    const int beforeBias = call.builtin->argumentsBeforeBias;
    if (beforeBias == 0 || std::ssize(call.operands) != beforeBias + 1) continue;
    const int comma = program.operand(call, beforeBias).tokens.first - 1;
    edits.replace({comma, comma}, "MI_BIAS(");
    edits.insertBefore(call.tokens.last, ")");
  }
}

}  // namespace mainimage::glsl
