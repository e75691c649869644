#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void privatizeInterface(const Program& program, Edits& edits, InitialValue initial) {
  int depth = 0;  // Inside parentheses, these words qualify parameters.
  for (int index = 0; index < std::ssize(program.tokens); ++index) {
    const Token& token = program.tokens[index];
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth == 0 && (token.is("in") || token.is("out"))) edits.erase({index, index});
  }
  for (const Variable& variable : program.variables) {
    if (variable.storage == Storage::Uniform && variable.initializer != kNone)
      edits.erase({variable.declarator.last + 1, program.expressions[variable.initializer].tokens.last});
    if (variable.storage != Storage::Input && variable.storage != Storage::Output) continue;
    const std::string zero =
        zeroValue(program, variable.type, variable.storage == Storage::Output ? initial : InitialValue::Zero);
    if (!zero.empty() && variable.initializer == kNone)
      edits.insertAfter(variable.declarator.last, "= " + zero);
  }
}

}  // namespace mainimage::glsl
