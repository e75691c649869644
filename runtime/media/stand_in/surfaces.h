#pragma once

#include <random>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// A seamless pattern with the average colour, the contrast and the grain of a stock photograph of a surface.
[[nodiscard]] Image surfaceLike(const StockAsset& asset, std::mt19937& random);

/// Six frames of a bouncing ball on a clear ground, 40 pixels apart as those of the site's cat.
[[nodiscard]] Image spriteStrip(Size size);

}  // namespace mainimage
