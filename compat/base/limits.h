// Every limit on input. docs/limits.md lists them for users.
#pragma once

#include <cstddef>

namespace mainimage::limits {

constexpr std::size_t kFileBytes = std::size_t{256} << 20;
constexpr std::size_t kCodeBytes = std::size_t{32} << 20;  // One pass with its Common.
constexpr int kJsonDepth = 64;
constexpr std::size_t kJsonValues = 8'000'000;
constexpr std::size_t kPasses = 8;           // The site's own limit.
constexpr std::size_t kTokens = 12'000'000;  // Of one pass, counting every step of macro expansion.
constexpr int kNesting = 1000;               // Of brackets, statements, operators and macro calls.
constexpr std::size_t kNodes = 4'000'000;    // The expressions and statements of one pass.
constexpr std::size_t kNameLength = 1024;    // As in WebGL2.
constexpr std::size_t kListLength = 1000;    // Parameters, a struct's members, a function's overloads.
constexpr int kVariableComponents = 1 << 20;
constexpr int kDeclaredComponents = 1 << 22;   // In all the variables of one pass.
constexpr int kInlinedOperations = 3'000'000;  // llvmpipe takes nearly 1 kB for each.
constexpr int kInlinedComponents = 1 << 17;    // In the arrays and structs that one pass can write.
constexpr int kPictureSide = 16384;
constexpr std::size_t kShaderPixels = std::size_t{1} << 28;  // In all the pictures of one shader.
constexpr int kRenderSide = 16384;

}  // namespace mainimage::limits
