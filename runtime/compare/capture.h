// Reads a capture: a screenshot or a screen recording of what another engine drew.
#pragma once

#include <filesystem>

#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

enum class CaptureKind { None, LosslessImage, LossyImage, Video };

/// Decides by the file's content. Returns None for any other content, and for a path that is not a file.
[[nodiscard]] CaptureKind captureKindOf(const std::filesystem::path& path);

struct Capture {
  Scenario scenario;
  FrameSet images;
};

/// `job` describes how the capture was made (see Options). `original` supplies the audio and video inputs of
/// its frames. Throws InputError.
[[nodiscard]] Capture readCapture(const std::filesystem::path& path, const Job& job,
                                  const CompiledShader& original);

}  // namespace mainimage::compare
