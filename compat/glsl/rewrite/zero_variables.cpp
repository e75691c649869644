#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"
#include "compat/glsl/rewrite/zero_value.h"

namespace mainimage::glsl {

void zeroVariables(const Program& program, Edits& edits, InitialValue unset, const SkipMask& variables) {
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    const bool isPrivate = variable.storage == Storage::Global || variable.storage == Storage::Local ||
                           variable.storage == Storage::LoopVariable;
    if (!isPrivate || variable.isConst || variable.initializer != kNone || isZeroedByLoop(variable)) continue;
    const std::string zero = zeroValue(program, variable.type, unset);
    if (!zero.empty()) edits.insertAfter(variable.declarator.last, "= " + zero);
  }
  // A zero needs its struct's name.
  for (const Struct& structure : program.structs) {
    if (structure.isAnonymous)
      edits.insertAfter(structure.keyword, mangledName(Role::Struct, structure.name));
  }
}

}  // namespace mainimage::glsl
