// docs/guides/folders.md lists these for users.
#pragma once

namespace mainimage::limits {

constexpr int kDirectives = 10000;  // In one file, and in one pass with all that it includes.
constexpr int kIncludes = 1000;     // In one pass, counting each time that a file is included.
constexpr int kIncludeDepth = 32;

}  // namespace mainimage::limits
