// Generated replacements for Shadertoy's stock images, which have no licence that lets us ship them.
#pragma once

#include <vector>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Returns images with the asset's size and general look: six faces for a cubemap, otherwise one image. The
/// result is deterministic. `asset` must be a texture, a cubemap or a volume.
[[nodiscard]] std::vector<Image> makeStandIn(const StockAsset& asset);

}  // namespace mainimage
