#pragma once

#include <string>

#include "runtime/export/frame_sink.h"

namespace mainimage {

/// Both take RGBA frames, and may run on any number of threads at once.
[[nodiscard]] std::string encodePng(const Frame& frame, bool withAlpha);
[[nodiscard]] std::string encodeJpeg(const Frame& frame, int quality);

/// Of rows that follow one another in `rgba`, which must outlive it.
[[nodiscard]] inline Frame rgbaFrameOf(Size size, std::span<const std::uint8_t> rgba) {
  Frame frame{.size = size};
  const std::size_t rowBytes = size.width * std::size_t{4};
  for (int y = 0; y < size.height; ++y) frame.rows.push_back(rgba.subspan(y * rowBytes, rowBytes));
  return frame;
}

}  // namespace mainimage
