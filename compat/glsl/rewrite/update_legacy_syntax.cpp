#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void updateLegacySyntax(const Program& program, Edits& edits) {
  for (const Expression& expression : program.expressions) {
    if (expression.kind == ExpressionKind::Constructor && program.keyText(expression) == "{") {
      edits.replace({expression.keyToken, expression.keyToken}, spellType(program, expression.type) + '(');
      edits.replace({expression.tokens.last, expression.tokens.last}, ")");
    }
    if (expression.builtin == nullptr || expression.builtin->name == program.keyText(expression)) continue;
    edits.replace({expression.keyToken, expression.keyToken}, std::string(expression.builtin->name));
  }
  for (const Span& span : program.ignoredSpans) edits.erase(span);
}

}  // namespace mainimage::glsl
