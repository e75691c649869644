#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/glsl/parse/type.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

std::string spellConstant(const Type& type, const Components& value) {
  std::vector<std::string> components;
  components.reserve(value.size());
  for (const double component : value) components.push_back(spellLiteral({type.base, component}));
  return fmt::format("{}({})", keywordOf(type), fmt::join(components, ", "));
}

void foldUndefinedConstants(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    if (expression.isUndefinedFold && expression.value)
      edits.replace(expression.tokens, spellConstant(expression.type, *expression.value));
  }
}

}  // namespace mainimage::glsl
