#include "compat/glsl/token.h"

#include <fmt/core.h>

#include "compat/base/limits.h"

namespace mainimage::glsl {

NestingGuard::NestingGuard(int& depth, Place place) : depth_(depth) {
  checkNesting(depth + 1, place);
  ++depth_;
}

void checkNesting(int depth, Place place) {
  if (depth <= limits::kNesting) return;
  throw CodeError("too-deep", fmt::format("the code is nested deeper than {} levels", limits::kNesting),
                  place);
}

void checkListLength(std::size_t length, const char* what, Place place) {
  if (length <= limits::kListLength) return;
  throw CodeError("too-large", fmt::format("these are over the limit of {} {}", limits::kListLength, what),
                  place);
}

}  // namespace mainimage::glsl
