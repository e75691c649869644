#pragma once

#include <string>
#include <vector>

#include "runtime/export/sinks.h"

namespace mainimage {

/// The layout that the format's encoder takes without converting colours itself.
[[nodiscard]] FrameLayout videoLayout(OutputFormat format, const Job& job);

/// The arguments that encode frames of that layout from standard input into `file`.
[[nodiscard]] std::vector<std::string> ffmpegCommand(OutputFormat format, const Job& job,
                                                     const SinkOptions& options,
                                                     const std::filesystem::path& file);

}  // namespace mainimage
