#include <fmt/format.h>

#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void addMissingReturns(const Program& program, Edits& edits, InitialValue initial,
                       const SkipMask& functions) {
  for (const Function& function : program.functions) {
    if (function.body == kNone || isSkipped(functions, &function - program.functions.data())) continue;
    const Statement& body = program.statements[function.body];
    if (!body.children.empty() && program.statements[body.children.back()].kind == StatementKind::Return)
      continue;
    const std::string zero = zeroValue(program, function.returnType, initial);
    if (!zero.empty()) edits.insertBefore(body.tokens.last, fmt::format("return {};", zero));
  }
}

}  // namespace mainimage::glsl
