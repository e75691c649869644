// How far apart two pictures are. All are RGBA and of one size. Alpha counts only where it says so.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/media/image/image.h"

namespace mainimage::compare {

struct Tolerance {
  int levels = 2;  // Of 255. A pixel that is further off in any colour is wrong.
  int block = 1;   // Squares of this side are averaged first, to see past lossy compression.
  /// Rounding may account for this share of wrong pixels in a match.
  double strayShare = 0.005;
};

/// One flag for each pixel.
using Mask = std::vector<bool>;

[[nodiscard]] Mask wrongPixels(const Image& a, const Image& b, const Tolerance& tolerance);
/// An opaque pixel is never wrong, since that is how every original is shown.
[[nodiscard]] Mask wrongAlphas(const Image& original, const Image& port, const Tolerance& tolerance);

[[nodiscard]] double shareOf(const Mask& mask);
[[nodiscard]] std::optional<std::size_t> firstOf(const Mask& mask);
/// Whether the flags fill an area somewhere, which rounding along an edge does not.
[[nodiscard]] bool hasPatch(const Mask& mask, Size size);
/// Also flags the neighbours of each flag.
[[nodiscard]] Mask widened(const Mask& mask, Size size);

/// The pixels that differ from the one before them, in x or in y, by more than `levels`.
[[nodiscard]] Mask edgesOf(const Image& picture, int levels);
/// Whether each colour of that pixel is within the range that the others have within `reach` pixels of it.
[[nodiscard]] bool liesAmong(const Image& picture, std::size_t pixel, std::span<const Image* const> others,
                             int reach, int levels);

/// The mean difference in levels, after averaging squares of side `block`.
[[nodiscard]] double meanLevels(const Image& a, const Image& b, int block = 1);

/// From 0 to 1. A root of each difference, so that being exact in a part counts for more than being near.
[[nodiscard]] double distance(const Image& a, const Image& b);

/// The first pixel at which two float pictures differ by more than rounding would, for values of a's size.
[[nodiscard]] std::optional<std::size_t> firstWrongValue(std::span<const float> a, std::span<const float> b);

/// Whether all of it agrees with the first pixel of `first`.
[[nodiscard]] bool isOneColor(const Image& picture, const Image& first, const Tolerance& tolerance);

}  // namespace mainimage::compare
