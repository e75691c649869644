#pragma once

#include <vector>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Six faces of a simple place with the light and the colours of a stock cubemap.
[[nodiscard]] std::vector<Image> cubemapLike(const StockAsset& asset);

/// A view down a street.
[[nodiscard]] Image streetView(Size size);

}  // namespace mainimage
