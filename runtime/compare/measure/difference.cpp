#include "runtime/compare/measure/difference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace mainimage::compare {
namespace {

constexpr std::size_t kChannels = 4;
constexpr std::size_t kAlpha = 3;
constexpr int kContrastPerLevel = 8;

/// Calls `visit` with the index of each pixel of a square, clipped to the image.
template <typename Visit>
void forEachPixel(Size size, int left, int bottom, int side, const Visit& visit) {
  for (int y = std::max(bottom, 0); y < std::min(bottom + side, size.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + side, size.width); ++x)
      visit(static_cast<std::size_t>(y) * size.width + x);
  }
}

int maxDifference(const Image& a, const Image& b, std::size_t pixel) {
  const std::uint8_t* first = &a.texels[pixel * kChannels];
  const std::uint8_t* second = &b.texels[pixel * kChannels];
  return std::max(
      {std::abs(first[0] - second[0]), std::abs(first[1] - second[1]), std::abs(first[2] - second[2])});
}

/// Returns how much the pixel's colour differs from its left and lower neighbours together.
int contrastAt(const Image& image, std::size_t pixel) {
  const std::size_t width = image.size.width;
  const auto differenceTo = [&](std::size_t other) {
    const std::uint8_t* a = &image.texels[pixel * kChannels];
    const std::uint8_t* b = &image.texels[other * kChannels];
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
  };
  return (pixel % width > 0 ? differenceTo(pixel - 1) : 0) +
         (pixel >= width ? differenceTo(pixel - width) : 0);
}

/// Returns, for each pixel, the difference between the averages of the block that contains it. A codec
/// halves the resolution of colour and then clips it, which shifts the average of a block with fine,
/// saturated detail. So a part of the contrast that both images have is taken off.
std::vector<std::uint8_t> maxDifference(const Image& a, const Image& b, int block) {
  std::vector<std::uint8_t> levels(a.size.area());
  if (a.texels == b.texels) return levels;
  if (block == 1) {
    for (std::size_t pixel = 0; pixel < levels.size(); ++pixel) levels[pixel] = maxDifference(a, b, pixel);
    return levels;
  }
  for (int y = 0; y < a.size.height; y += block) {
    for (int x = 0; x < a.size.width; x += block) {
      // A block that would cross the edge of the image is moved inwards.
      const int left = std::min(x, a.size.width - block);
      const int bottom = std::min(y, a.size.height - block);
      std::array<int, kAlpha> sums{};
      int contrast = 0;
      int count = 0;
      forEachPixel(a.size, left, bottom, block, [&](std::size_t pixel) {
        for (std::size_t i = 0; i < kAlpha; ++i)
          sums[i] += a.texels[pixel * kChannels + i] - b.texels[pixel * kChannels + i];
        contrast += std::min(contrastAt(a, pixel), contrastAt(b, pixel));
        ++count;
      });
      const int largest = std::max({std::abs(sums[0]), std::abs(sums[1]), std::abs(sums[2])});
      const int difference = std::max(largest - contrast / kContrastPerLevel, 0) / std::max(count, 1);
      forEachPixel(a.size, x, y, block, [&](std::size_t pixel) { levels[pixel] = difference; });
    }
  }
  return levels;
}

template <typename Visit>
void forEachSetPixel(const Mask& mask, Size size, const Visit& visit) {
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    if (mask[pixel]) visit(static_cast<int>(pixel % size.width), static_cast<int>(pixel / size.width));
  }
}

}  // namespace

Mask wrongPixels(const Image& a, const Image& b, const Tolerance& tolerance) {
  const std::vector<std::uint8_t> levels = maxDifference(a, b, tolerance.block);
  // Compression errors concentrate in a few blocks with sharp edges, so a few blocks get twice the tolerance.
  const auto wrongCount =
      std::ranges::count_if(levels, [&](int difference) { return difference > tolerance.levels; });
  const int limit =
      tolerance.block > 1 && 100 * wrongCount <= std::ssize(levels) ? 2 * tolerance.levels : tolerance.levels;
  Mask mask(levels.size());
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    if (levels[pixel] > limit) mask[pixel] = true;
  }
  return mask;
}

Mask wrongAlphas(const Image& original, const Image& port, const Tolerance& tolerance) {
  constexpr int kOpaque = 255;
  Mask mask(port.size.area());
  for (std::size_t i = kAlpha; i < port.texels.size(); i += kChannels) {
    const int alpha = port.texels[i];
    if (std::min(std::abs(original.texels[i] - alpha), kOpaque - alpha) > tolerance.levels)
      mask[i / kChannels] = true;
  }
  return mask;
}

double coverageOf(const Mask& mask) {
  return static_cast<double>(std::count(mask.begin(), mask.end(), true)) / static_cast<double>(mask.size());
}

std::optional<std::size_t> firstOf(const Mask& mask) {
  const auto found = std::find(mask.begin(), mask.end(), true);
  return found == mask.end() ? std::nullopt : std::optional(found - mask.begin());
}

bool hasSolidPatch(const Mask& mask, Size size) {
  constexpr int kMaxInTwoCrossingLines = 5;
  bool isFound = false;
  forEachSetPixel(mask, size, [&](int x, int y) {
    int count = 0;
    forEachPixel(size, x - 1, y - 1, 3, [&](std::size_t pixel) { count += mask[pixel] ? 1 : 0; });
    isFound |= count > kMaxInTwoCrossingLines;
  });
  return isFound;
}

Mask dilated(const Mask& mask, Size size) {
  Mask wide(mask.size());
  forEachSetPixel(mask, size, [&](int x, int y) {
    forEachPixel(size, x - 1, y - 1, 3, [&](std::size_t pixel) { wide[pixel] = true; });
  });
  return wide;
}

Mask edgesOf(const Image& image, int levels) {
  Mask edges(image.size.area());
  const std::size_t row = kChannels * image.size.width;
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    const auto differsFrom = [&](std::size_t back) {
      return i >= back && std::abs(image.texels[i] - image.texels[i - back]) > levels;
    };
    if (i % kChannels != kAlpha && ((i % row >= kChannels && differsFrom(kChannels)) || differsFrom(row)))
      edges[i / kChannels] = true;
  }
  return edges;
}

bool isWithinNeighborRange(const Image& image, std::size_t pixel, std::span<const Image* const> others,
                           int radius, int levels) {
  const int x = static_cast<int>(pixel % image.size.width);
  const int y = static_cast<int>(pixel / image.size.width);
  for (std::size_t i = 0; i < kAlpha; ++i) {
    const int value = image.texels[pixel * kChannels + i];
    bool hasLower = false;
    bool hasHigher = false;
    forEachPixel(image.size, x - radius, y - radius, 2 * radius + 1, [&](std::size_t near) {
      for (const Image* other : others) {
        hasLower |= other->texels[near * kChannels + i] <= value + levels;
        hasHigher |= other->texels[near * kChannels + i] >= value - levels;
      }
    });
    if (!hasLower || !hasHigher) return false;
  }
  return true;
}

double meanLevels(const Image& a, const Image& b, int block) {
  double sum = 0;
  for (const std::uint8_t levels : maxDifference(a, b, block)) sum += levels;
  return sum / static_cast<double>(a.size.area());
}

double distance(const Image& a, const Image& b) {
  constexpr std::size_t kLevels = 256;
  std::array<int, kLevels> counts{};
  for (const std::uint8_t levels : maxDifference(a, b, 1)) ++counts[levels];
  double sum = 0;
  for (std::size_t levels = 1; levels < kLevels; ++levels)
    sum += counts[levels] * std::sqrt(static_cast<double>(levels) / (kLevels - 1));
  return sum / static_cast<double>(a.size.area());
}

std::optional<std::size_t> firstWrongValue(std::span<const float> a, std::span<const float> b) {
  constexpr float kRelativeError = 1.F / 256;
  // A value near 0 inherits the rounding error of the larger values in its channel, whose scale is capped at
  // 1.
  std::array<float, kChannels> scale = {1e-6F, 1e-6F, 1e-6F, 1e-6F};
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::abs(a[i]) > scale[i % kChannels]) scale[i % kChannels] = std::min(std::abs(a[i]), 1.F);
  }
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
    const float error = std::abs(a[i] - b[i]);
    if (!std::isfinite(error) || error > kRelativeError * std::max(scale[i % kChannels], std::abs(a[i])))
      return i / kChannels;
  }
  return std::nullopt;
}

bool isOneColor(const Image& image, const Image& first, const Tolerance& tolerance) {
  Image flat = image;
  for (std::size_t i = 0; i < flat.texels.size(); ++i) flat.texels[i] = first.texels[i % kChannels];
  return !firstOf(wrongPixels(image, flat, tolerance));
}

}  // namespace mainimage::compare
