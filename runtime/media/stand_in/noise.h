#pragma once

#include <random>

#include "runtime/media/image/image.h"

namespace mainimage {

[[nodiscard]] Image whiteNoise(Size size, int depth, int channels, std::mt19937& random);

/// Makes channel `to` at (x + dx, y + dy) equal to channel `from` at (x, y), around the edges too.
void copyChannelShifted(Image& picture, int from, int to, int dx, int dy);

/// Four independent channels, each with every level equally often and little low frequency. Repeats every 64.
[[nodiscard]] Image blueNoise(Size size, std::mt19937& random);

/// The 8x8 thresholds of ordered dithering.
[[nodiscard]] Image bayerMatrix();

}  // namespace mainimage
