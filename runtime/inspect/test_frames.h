// The frames at which a shader is looked at when nobody says which.
#pragma once

#include <vector>

#include "runtime/input/frame_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// A tour ends with so many moments, seconds apart. The mouse is dragged in the last.
constexpr std::size_t kSampleFrameCount = 3;

/// What shows in a smaller share of the pixels makes only a note.
constexpr double kMinVisibleShare = .001;

/// Something for a live channel to show. It has no symmetry, and moves with the time.
[[nodiscard]] LiveFrame testPattern(ChannelKind kind, double seconds);

/// One for each live source of the shader, but for those whose file is missing.
[[nodiscard]] LiveInputs testPatterns(const CompiledShader& compiled, double seconds);

/// `leadIn` frames from the start, for feedback to settle, and then the moments; all with test patterns.
[[nodiscard]] std::vector<FrameInput> testFrames(const CompiledShader& compiled, Size size, int leadIn);

}  // namespace mainimage
