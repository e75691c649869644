#include <fmt/format.h>

#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void nameParameters(const Program& program, Edits& edits) {
  for (const Function& function : program.functions) {
    if (function.body == kNone) continue;
    for (const int index : function.parameters) {
      const Variable& parameter = program.variables[index];
      if (parameter.name.empty())
        edits.insertAfter(parameter.declarator.last, fmt::format("mi_unused{}", index));
    }
  }
}

}  // namespace mainimage::glsl
