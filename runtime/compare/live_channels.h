// Gives each audio and video source a test signal, which is the same on both sides only if the source is.
#pragma once

#include <vector>

#include "compat/media/media_library.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare {

/// Call this before compiling. A file of the port counts as the same as one of the original if it is a copy,
/// or was converted from it, or stands in for a device or a missing file. Returns a note for each other one.
[[nodiscard]] Diagnostics pairLiveChannels(Shader& original, Shader& port, const MediaLibrary& library);

/// Returns a cause if an audio or video file of the original is missing, unless it is one of Shadertoy's,
/// which its name identifies.
[[nodiscard]] std::vector<Cause> findUnknownLiveFiles(const Shader& original, const MediaLibrary& library);

/// Returns a cause if the port lacks more media files than the original does.
[[nodiscard]] std::vector<Cause> findFilesMissingFromPort(const Shader& original, const Shader& port,
                                                          const MediaLibrary& library);

}  // namespace mainimage::compare
