// A picture or a video of what another engine drew.
#pragma once

#include <filesystem>

#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

enum class CaptureKind { None, Png, Jpeg, Video };

/// By the file's first bytes. None for anything else, also for what is no file.
[[nodiscard]] CaptureKind captureKindOf(const std::filesystem::path& path);

struct Capture {
  Scenario scenario;
  FrameSet film;
};

/// The job says how it was made; see Options. The original is needed for its music and videos.
/// Throws InputError.
[[nodiscard]] Capture readCapture(const std::filesystem::path& path, const Job& job,
                                  const CompiledShader& original);

}  // namespace mainimage::compare
