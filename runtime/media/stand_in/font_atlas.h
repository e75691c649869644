#pragma once

#include "runtime/media/image/image.h"

namespace mainimage {

/// The layout of the site's font texture: 16x16 cells of 64 pixels, in the order of Latin-1, with symbols and
/// Greek in place of the control codes. Red is coverage, alpha is 0.5 plus the signed distance in cells, and
/// green and blue are that distance's gradient to the right and downwards.
[[nodiscard]] Image fontAtlas();

}  // namespace mainimage
