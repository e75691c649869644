#pragma once

#include <vector>

#include "compat/media/stock_media.h"
#include "runtime/media/picture.h"

namespace mainimage {

/// Six faces of a simple place with the light and the colours of a stock cubemap.
[[nodiscard]] std::vector<Picture> cubemapLike(const StockAsset& asset);

/// A view down a street.
[[nodiscard]] Picture streetView(Size size);

}  // namespace mainimage
