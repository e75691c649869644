// The procedural generators behind the stand-ins.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// A colour whose components range from 0 to 255.
struct Color {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 255;

  // Arithmetic keeps the alpha of the left operand.
  Color operator+(const Color& other) const {
    return {red + other.red, green + other.green, blue + other.blue, alpha};
  }
  Color operator*(float gain) const { return {red * gain, green * gain, blue * gain, alpha}; }
};

/// Returns the RGBA image whose pixels are `colorAt(x, y)`, with y counted from the top.
template <typename ColorAt>
[[nodiscard]] Image paintImage(Size size, ColorAt colorAt) {
  Image image{.size = size, .texels = std::vector<std::uint8_t>(size.area() * 4)};
  std::uint8_t* texel = image.texels.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Color color = colorAt(x, y);
      for (const float level : {color.red, color.green, color.blue, color.alpha})
        *texel++ = static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.F, 255.F));
    }
  }
  return image;
}

[[nodiscard]] Image whiteNoise(Size size, int depth, int channels, std::mt19937& random);
/// Sets channel `to` at (x + dx, y + dy) to channel `from` at (x, y), wrapping around the edges.
void copyChannelShifted(Image& image, int from, int to, int dx, int dy);
/// Returns four independent channels of blue noise with a flat histogram. It repeats every 64 pixels.
[[nodiscard]] Image blueNoise(Size size, std::mt19937& random);
/// Returns the 8x8 threshold matrix for ordered dithering.
[[nodiscard]] Image bayerMatrix();

/// Returns a font texture in Shadertoy's layout: 16x16 cells of 64 pixels in Latin-1 order, with symbols and
/// Greek letters in place of the control codes. Red is coverage, alpha is 0.5 plus the signed distance in
/// cells, and green and blue are the gradient of that distance to the right and downwards.
[[nodiscard]] Image fontAtlas();

/// Returns the six faces of a simple scene with the lighting and colours of a stock cubemap.
[[nodiscard]] std::vector<Image> cubemapStandIn(const StockAsset& asset);
[[nodiscard]] Image streetView(Size size);

/// Returns a tiling pattern with the mean colour, contrast and grain of a stock photograph of a surface.
[[nodiscard]] Image surfaceStandIn(const StockAsset& asset, std::mt19937& random);
/// Returns six frames of a bouncing ball on a transparent background, 40 pixels apart like Nyancat's.
[[nodiscard]] Image spriteStrip(Size size);

}  // namespace mainimage
