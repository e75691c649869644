#pragma once

#include <string>

#include "runtime/export/frame_sink.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// These take RGBA frames. Any number of threads may call them at once.
[[nodiscard]] std::string encodePng(const Frame& frame, bool withAlpha);
[[nodiscard]] std::string encodeJpeg(const Frame& frame, int quality);

/// Takes an image with its top row first. A single channel becomes red, which is how a shader samples it.
[[nodiscard]] std::string encodePng(const Image& image, bool withAlpha = false);

}  // namespace mainimage
