// The frames at which a shader is looked at when nobody says which.
#pragma once

#include <vector>

#include "runtime/compiled_shader.h"
#include "runtime/frame_input.h"

namespace mainimage {

/// A tour ends with so many moments, seconds apart. The mouse is dragged in the last.
constexpr std::size_t kTourMoments = 3;

/// `leadIn` frames from the start, for feedback to settle, and then the moments. Music, video, the
/// microphone and the webcam show a test pattern, unless their file is missing.
[[nodiscard]] std::vector<FrameInput> tourOf(const CompiledShader& compiled, Size size, int leadIn);

}  // namespace mainimage
