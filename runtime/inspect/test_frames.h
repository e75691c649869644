// The default inputs for inspecting a shader.
#pragma once

#include <vector>

#include "runtime/input/frame_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// The test frames end with this many sample frames, seconds apart. The mouse is dragged in the last one.
constexpr std::size_t kSampleFrameCount = 3;

/// A finding that affects a smaller share of the pixels is only a note.
constexpr double kMinVisibleShare = .001;

/// Generates a pattern for each live source of the shader, except those whose file is missing.
[[nodiscard]] LiveInputs testPatterns(const CompiledShader& compiled, double seconds);

/// Returns `warmUpFrames` consecutive frames, in which feedback can settle, followed by the sample frames.
[[nodiscard]] std::vector<FrameInput> testFrames(const CompiledShader& compiled, Size size, int warmUpFrames);

}  // namespace mainimage
