#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "runtime/media/stand_in/generators.h"

namespace mainimage {
namespace {

constexpr int kTileSide = 64;
constexpr int kTileArea = kTileSide * kTileSide;

int tileIndex(int x, int y) {
  return (y & (kTileSide - 1)) * kTileSide + (x & (kTileSide - 1));
}

int indexOfMin(std::span<const float> values) {
  return static_cast<int>(std::ranges::min_element(values) - values.begin());
}

/// Builds a blue noise tile with Ulichney's void-and-cluster method: each rank in turn goes to the texel that
/// is furthest from those already ranked, which is the one with the lowest Gaussian energy.
std::vector<float> blueTile(std::mt19937& random) {
  constexpr int kKernelRadius = 7;
  std::vector<float> gaussian;
  for (int d = -kKernelRadius; d <= kKernelRadius; ++d) gaussian.push_back(std::exp(-d * d / 4.5F));
  // Without a little randomness, the first texels would form a lattice.
  std::vector<float> energy(kTileArea);
  for (float& value : energy) value = random() * 0x1p-32F * 1e-3F;

  std::vector<float> levels(kTileArea);
  const auto rowAt = [&](int y) { return std::span(energy).subspan(tileIndex(0, y), kTileSide); };
  std::vector<float> rowMinima(kTileSide);
  for (int y = 0; y < kTileSide; ++y) rowMinima[y] = std::ranges::min(rowAt(y));
  for (int rank = 0; rank < kTileArea; ++rank) {
    const int y = indexOfMin(rowMinima);
    const int x = indexOfMin(rowAt(y));
    const int chosen = tileIndex(x, y);
    levels[chosen] = std::floor(256.F * rank / kTileArea);
    energy[chosen] = std::numeric_limits<float>::infinity();
    for (int dy = -kKernelRadius; dy <= kKernelRadius; ++dy) {
      for (int dx = -kKernelRadius; dx <= kKernelRadius; ++dx)
        energy[tileIndex(x + dx, y + dy)] += gaussian[dx + kKernelRadius] * gaussian[dy + kKernelRadius];
      rowMinima[(y + dy) & (kTileSide - 1)] = std::ranges::min(rowAt(y + dy));
    }
  }
  return levels;
}

}  // namespace

Image whiteNoise(Size size, int depth, int channels, std::mt19937& random) {
  Image noise = {size, depth, channels, std::vector<std::uint8_t>(size.area() * depth * channels)};
  for (std::uint8_t& level : noise.texels) level = random() >> 24;
  return noise;
}

void copyChannelShifted(Image& image, int from, int to, int dx, int dy) {
  const auto [width, height] = image.size;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int target = (y + dy + height) % height * width + (x + dx + width) % width;
      image.texels[target * image.channels + to] = image.texels[(y * width + x) * image.channels + from];
    }
  }
}

Image blueNoise(Size size, std::mt19937& random) {
  const std::vector<std::vector<float>> tiles = {blueTile(random), blueTile(random), blueTile(random),
                                                 blueTile(random)};
  return paintImage(size, [&](int x, int y) {
    const int i = tileIndex(x, y);
    return Color{tiles[0][i], tiles[1][i], tiles[2][i], tiles[3][i]};
  });
}

Image bayerMatrix() {
  Image matrix = {{8, 8}, 1, 1};
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 8; ++x) {
      int rank = 0;
      for (int bit = 0; bit < 3; ++bit) rank = 4 * rank + 2 * ((x ^ y) >> bit & 1) + (y >> bit & 1);
      matrix.texels.push_back(4 * rank);
    }
  }
  return matrix;
}

}  // namespace mainimage
