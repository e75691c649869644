#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void dropUncalledPrototypes(const Program& program, Edits& edits) {
  std::vector<bool> isCalled(program.functions.size());
  for (const Expression& expression : program.expressions) {
    if (expression.kind == ExpressionKind::Call) isCalled[expression.symbol] = true;
  }
  for (std::size_t function = 0; function < isCalled.size(); ++function) {
    if (isCalled[function]) continue;
    for (const Span& prototype : program.functions[function].prototypes) edits.erase(prototype);
  }
}

}  // namespace mainimage::glsl
