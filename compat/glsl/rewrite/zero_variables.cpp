#include <fmt/format.h>

#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void zeroVariables(const Program& program, Edits& edits, InitialValue initial, const SkipMask& variables) {
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    const bool isPrivate = variable.storage == Storage::Global || variable.storage == Storage::Local ||
                           variable.storage == Storage::LoopVariable;
    if (!isPrivate || variable.isConst || variable.initializer != kNone || isZeroedByLoop(variable)) continue;
    const std::string zero = zeroValue(program, variable.type, initial);
    if (!zero.empty()) edits.insertAfter(variable.declarator.last, "= " + zero);
  }
  // An anonymous struct needs a name for the constructor of its zero value.
  for (const Struct& structure : program.structs) {
    if (structure.isAnonymous)
      edits.insertAfter(structure.keyword, mangledName(Role::Struct, structure.name));
  }

  for (const Function& function : program.functions) {
    if (function.body == kNone) continue;
    for (const int index : function.parameters) {
      const Variable& parameter = program.variables[index];
      if (parameter.direction != Direction::Out || parameter.name.empty() || isSkipped(variables, index))
        continue;
      edits.insertAfter(program.statements[function.body].tokens.first,
                        zeroingStatement(program, parameter, initial));
    }
  }
}

std::vector<std::string> zeroLongArrays(const Program& program, Edits& edits, InitialValue initial,
                                        const SkipMask& variables) {
  std::vector<std::string> functions;
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    if (!isZeroedByLoop(variable) || variable.storage == Storage::Parameter || variable.initializer != kNone)
      continue;
    std::string clearing = zeroingStatement(program, variable, initial);
    if (variable.storage == Storage::Global) {
      functions.push_back(fmt::format("mi_clear{}", variable.declarator.first));
      clearing = fmt::format("void {}() {{ {} }}", functions.back(), clearing);
    }
    edits.interruptDeclaration(variable, variable.declarator.last + 1, clearing);
  }
  return functions;
}

}  // namespace mainimage::glsl
