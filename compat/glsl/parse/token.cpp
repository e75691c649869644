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
  throw CodeError("too-deep", fmt::format("the code is nested deeper than {} levels", limits::kMaxNesting),
                  place);
}

void checkListLength(std::size_t length, const char* what, SourceLine place) {
  if (length <= limits::kMaxListLength) return;
  throw CodeError("too-large", fmt::format("these are over the limit of {} {}", limits::kMaxListLength, what),
                  place);
}

}  // namespace mainimage::glsl
