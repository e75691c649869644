// docs/folders.md lists these for users.
#pragma once

namespace mainimage::limits {

constexpr int kIncludes = 1000;  // In one pass, counting each time that a file is included.
constexpr int kIncludeDepth = 32;

}  // namespace mainimage::limits
