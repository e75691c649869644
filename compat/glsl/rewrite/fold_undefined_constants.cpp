#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/glsl/parse/type.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void foldUndefinedConstants(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    if (!expression.isUndefinedFold || !expression.value) continue;
    std::vector<std::string> components;
    for (const double value : *expression.value)
      components.push_back(spellLiteral({expression.type.base, value}));
    edits.replace(expression.tokens,
                  fmt::format("{}({})", keywordOf(expression.type), fmt::join(components, ", ")));
  }
}

}  // namespace mainimage::glsl
