// Every limit on input. docs/limits.md lists them for users.
#pragma once

#include <cstddef>

namespace mainimage::limits {

constexpr std::size_t kFileBytes = std::size_t{256} << 20;
constexpr std::size_t kCodeBytes = std::size_t{32} << 20;  // One pass with its Common.
constexpr int kJsonDepth = 64;
constexpr std::size_t kPasses = 8;           // The site's own limit.
constexpr std::size_t kTokens = 12'000'000;  // Of one pass, counting every step of macro expansion.
constexpr int kNesting = 1000;               // Of brackets, statements, operators and macro calls.
constexpr int kVariableComponents = 1 << 20;
constexpr int kPictureSide = 16384;
constexpr int kRenderSide = 16384;

}  // namespace mainimage::limits
