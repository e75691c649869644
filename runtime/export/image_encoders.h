#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/media/image/image.h"

namespace mainimage {

/// A view of a frame's pixels. See FrameLayout.
struct Frame {
  std::int64_t number = 0;
  Size size;
  std::vector<std::span<const std::uint8_t>> rows;  // These run from the top, one plane after another.
  std::string comment;  // If there is one, it is stored near the start of an image file.
};

/// These take RGBA8 frames. Any number of threads may call them at once.
[[nodiscard]] std::string encodePng(const Frame& frame, bool withAlpha);
[[nodiscard]] std::string encodeJpeg(const Frame& frame, int quality);

/// Takes an image with its top row first. A single channel becomes red, which is how a shader samples it.
[[nodiscard]] std::string encodePng(const Image& image, bool withAlpha = false);

}  // namespace mainimage
