#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

void dropPrecisions(const Program& program, Edits& edits) {
  for (const Span& span : program.precisions) edits.erase(span);
}

}  // namespace mainimage::glsl
