// These limits bound what any input can cost. docs/reference/limits.md lists them for users.
#pragma once

#include <cstddef>

namespace mainimage::limits {

constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxCodeBytes = std::size_t{32} << 20;  // One pass with its Common.
constexpr int kMaxJsonDepth = 64;
constexpr std::size_t kMaxJsonValues = 8'000'000;
constexpr std::size_t kMaxPasses = 8;           // Shadertoy has the same limit.
constexpr std::size_t kMaxTokens = 12'000'000;  // This is per pass, over all macro expansion steps.
constexpr int kMaxNesting = 1000;               // It covers brackets, statements, operators, macro calls.
constexpr std::size_t kMaxNodes = 4'000'000;    // The expressions and statements of one pass.
constexpr std::size_t kMaxNameLength = 1024;    // As in WebGL2.
constexpr std::size_t kMaxListLength = 1000;    // Parameters, a struct's members, a function's overloads.
constexpr int kMaxVariableComponents = 1 << 20;
constexpr int kMaxDeclaredComponents = 1 << 22;   // In all the variables of one pass.
constexpr int kMaxInlinedOperations = 3'000'000;  // llvmpipe takes nearly 1 kB for each.
constexpr int kMaxInlinedComponents = 1 << 17;    // In the arrays and structs that one pass can write.
constexpr int kMaxImageSize = 16384;
constexpr std::size_t kMaxShaderPixels = std::size_t{1} << 28;  // In all the textures of one shader.
/// This is for all buffers with a size of their own. They may always be as large as the window.
constexpr std::size_t kMaxSizedBufferPixels = std::size_t{1} << 26;
constexpr int kMaxRenderSize = 16384;
constexpr int kMaxTiledSize = 1 << 18;  // With any supersampling, a float still holds each pixel's centre.

}  // namespace mainimage::limits
