// Likenesses of the site's stock pictures, which we may not ship. They are made in memory and never stored.
#pragma once

#include <vector>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// What decoding the asset's files would give, in size and character: six faces for a cubemap, and else one.
/// It is the same on every call. `asset` must be a texture, a cubemap or a volume.
[[nodiscard]] std::vector<Image> makeStandIn(const StockAsset& asset);

}  // namespace mainimage
