#include <fmt/format.h>

#include "compat/glsl/rewrite/rewrites.h"
#include "compat/glsl/rewrite/zero_value.h"

namespace mainimage::glsl {

std::vector<std::string> zeroLongArrays(const Program& program, Edits& edits, InitialValue unset,
                                        const SkipMask& variables) {
  std::vector<std::string> functions;
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    if (!isZeroedByLoop(variable) || variable.storage == Storage::Parameter || variable.initializer != kNone)
      continue;
    std::string clearing = zeroingStatement(program, variable, unset);
    if (variable.storage == Storage::Global) {
      functions.push_back(fmt::format("mi_clear{}", variable.declarator.first));
      clearing = fmt::format("void {}() {{ {} }}", functions.back(), clearing);
    }
    edits.interruptDeclaration(variable, variable.declarator.last + 1, clearing);
  }
  return functions;
}

}  // namespace mainimage::glsl
