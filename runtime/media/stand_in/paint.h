#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/media/image/image.h"

namespace mainimage {

/// A colour in levels from 0 to 255.
struct Paint {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 255;

  // Mixing leaves the alpha of the left side.
  Paint operator+(const Paint& other) const {
    return {red + other.red, green + other.green, blue + other.blue, alpha};
  }
  Paint operator*(float gain) const { return {red * gain, green * gain, blue * gain, alpha}; }
};

/// An RGBA picture of `paintAt(x, y)`, with y from the top.
template <typename PaintAt>
[[nodiscard]] Image paintImage(Size size, PaintAt paintAt) {
  Image picture{.size = size, .texels = std::vector<std::uint8_t>(size.area() * 4)};
  std::uint8_t* texel = picture.texels.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Paint paint = paintAt(x, y);
      for (const float level : {paint.red, paint.green, paint.blue, paint.alpha})
        *texel++ = static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.F, 255.F));
    }
  }
  return picture;
}

}  // namespace mainimage
