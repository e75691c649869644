// Generated replacements for Shadertoy's stock images, which have no licence that lets us ship them.
#pragma once

#include <string_view>
#include <vector>

#include "compat/media/stock_media.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Returns images with the asset's size and general look: six faces for a cubemap, otherwise one image. The
/// result is deterministic. `asset` must be a texture, a cubemap or a volume.
[[nodiscard]] std::vector<Image> makeStandIn(const StockAsset& asset);

/// Returns the built-in TrueType font, from which the font texture's stand-in is drawn.
[[nodiscard]] std::string_view monospaceFont();

}  // namespace mainimage
