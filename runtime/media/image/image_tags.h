// What a picture's file says about how to show it. `bytes` are that file, and `picture` is its RGBA.
#pragma once

#include <string_view>

#include "runtime/media/image/image.h"

namespace mainimage {

/// Turns and mirrors the picture as the EXIF orientation of a JPEG or a PNG asks, as browsers do for WebGL.
void applyOrientation(std::string_view bytes, Image& picture);

/// Converts the picture to sRGB if it is a PNG that states another gamma.
void applyPngGamma(std::string_view bytes, Image& picture);

}  // namespace mainimage
