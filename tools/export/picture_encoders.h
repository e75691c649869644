#pragma once

#include <string>

#include "tools/export/frame_sink.h"

namespace mainimage {

/// Both take RGBA frames, and may run on any number of threads at once.
[[nodiscard]] std::string encodePng(const Frame& frame, bool withAlpha);
[[nodiscard]] std::string encodeJpeg(const Frame& frame, int quality);

}  // namespace mainimage
