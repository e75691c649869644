#include "compat/glsl/rewrite/rewrites.h"
#include "compat/glsl/rewrite/zero_value.h"

namespace mainimage::glsl {

void zeroOutParameters(const Program& program, Edits& edits, InitialValue unset, const SkipMask& variables) {
  for (const Function& function : program.functions) {
    if (function.body == kNone) continue;
    for (const int index : function.parameters) {
      const Variable& parameter = program.variables[index];
      if (parameter.direction != Direction::Out || parameter.name.empty() || isSkipped(variables, index))
        continue;
      edits.insertAfter(program.statements[function.body].tokens.first,
                        zeroingStatement(program, parameter, unset));
    }
  }
}

}  // namespace mainimage::glsl
