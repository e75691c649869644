#include "compat/glsl/parse/token.h"

#include <fmt/format.h>

#include "compat/base/limits.h"

namespace mainimage::glsl {

NestingGuard::NestingGuard(int& depth, SourceLine place) : depth_(depth) {
  checkNesting(depth + 1, place);
  ++depth_;
}

void checkNesting(int depth, SourceLine place) {
  if (depth <= limits::kMaxNesting) return;
  throw CodeError("too-deep", fmt::format("The code is nested deeper than {} levels.", limits::kMaxNesting),
                  place);
}

void failLimit(std::size_t limit, const char* what, SourceLine place) {
  throw CodeError("too-large", fmt::format("The code exceeds the limit of {} {}.", limit, what), place);
}

}  // namespace mainimage::glsl
