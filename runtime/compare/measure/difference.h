// Measures the difference between RGBA images of equal size. Alpha is ignored, except by wrongAlphas().
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/media/image/image.h"

namespace mainimage::compare {

struct Tolerance {
  int levels = 2;  // A pixel is wrong if any colour differs by more 8-bit levels than this.
  int block = 1;   // Blocks of this size are averaged first, which hides compression artefacts.
  /// A match may have this fraction of wrong pixels, if rounding explains them.
  double outlierFraction = 0.005;
};

/// A mask has one flag for each pixel.
using Mask = std::vector<bool>;

[[nodiscard]] Mask wrongPixels(const Image& a, const Image& b, const Tolerance& tolerance);
/// An opaque pixel is never wrong, because Shadertoy shows every original as opaque.
[[nodiscard]] Mask wrongAlphas(const Image& original, const Image& port, const Tolerance& tolerance);

[[nodiscard]] double coverageOf(const Mask& mask);
[[nodiscard]] std::optional<std::size_t> firstOf(const Mask& mask);
/// Returns whether the mask contains a solid area. Rounding errors only produce thin lines along edges.
[[nodiscard]] bool hasSolidPatch(const Mask& mask, Size size);
/// Returns the mask with the neighbours of each flagged pixel flagged too.
[[nodiscard]] Mask dilated(const Mask& mask, Size size);

/// Flags the pixels that differ from their left or lower neighbour by more than `levels`.
[[nodiscard]] Mask edgesOf(const Image& image, int levels);
/// Returns whether each colour of `pixel` is within `levels` of the range of values that `others` have within
/// `radius` pixels of it.
[[nodiscard]] bool isWithinNeighborRange(const Image& image, std::size_t pixel,
                                         std::span<const Image* const> others, int radius, int levels);

/// Returns the mean difference in 8-bit levels, after averaging blocks of size `block`.
[[nodiscard]] double meanLevels(const Image& a, const Image& b, int block = 1);

/// Returns a distance from 0 to 1. It averages the square roots of the differences, so an image that is exact
/// in places is closer than one that is slightly wrong everywhere.
[[nodiscard]] double distance(const Image& a, const Image& b);

/// Returns the first pixel at which two float images differ by more than rounding errors.
[[nodiscard]] std::optional<std::size_t> firstWrongValue(std::span<const float> a, std::span<const float> b);

/// Returns whether every pixel of `image` matches the first pixel of `first`.
[[nodiscard]] bool isOneColor(const Image& image, const Image& first, const Tolerance& tolerance);

}  // namespace mainimage::compare
