// Images of uints that a fragment shader writes anywhere, as Bonzomatic's fork has them. They live in two
// storage buffers, since OpenGL ES 3.1 has atomic operations on those but not on images. One is cleared for
// each frame, and the other holds the previous frame's.
#pragma once

#include <array>
#include <string>

#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage {

constexpr int kStorageImageCount = 3;  // Each buffer holds this many images of the target's size.
constexpr int kFirstImageBinding = 1;  // The previous frame's buffer follows.

/// A prelude that defines this function can access the images. Operation 0 reads, 1 writes, 2 compares and
/// swaps, and the atomic operations follow.
constexpr const char* kImageAccessStub =
    "uint hostImageAccess(int operation, bool isPrevious, int texel, uint value, uint compared) { return 0u; "
    "}\n";
constexpr int kFirstAtomicOperation = 3;
inline constexpr std::array kAtomicOperations = {"Add", "Min", "Max", "And", "Or", "Xor", "Exchange"};

/// Makes hostImageAccess() work if the entry point reaches it, and returns whether it does. Otherwise the
/// pass needs no storage buffers.
bool connectStorageImages(const ParsedStage& stage, glsl::Edits& edits);

/// The declarations that such a pass needs before its body.
[[nodiscard]] std::string storageImagesHeader();

}  // namespace mainimage
