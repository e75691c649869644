#include <fmt/format.h>

#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

std::vector<std::string> deferGlobalInitializers(const Program& program, Edits& edits, const char* prefix) {
  std::vector<std::string> functions;
  for (const Variable& variable : program.variables) {
    if (variable.storage != Storage::Global || variable.isConst || variable.initializer == kNone) continue;
    const Expression& initializer = program.expressions[variable.initializer];
    if (initializer.isConstant || !program.holdsOnlyNumbers(variable.type)) continue;
    const std::string zero = zeroValue(program, variable.type);

    functions.push_back(fmt::format("{}{}", prefix, functions.size()));
    edits.insertAfter(variable.declarator.last,
                      fmt::format("= {}; void {}() {{ {}", zero, functions.back(), mangledName(variable)));
    edits.interruptDeclaration(variable, initializer.tokens.last + 1, "}");
  }
  return functions;
}

}  // namespace mainimage::glsl
