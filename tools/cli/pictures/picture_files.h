// Pictures in memory as the bytes of files. The top row comes first.
#pragma once

#include <string>

#include "runtime/media/image/image.h"

namespace mainimage {

/// A PNG without alpha, of an RGBA picture.
[[nodiscard]] std::string encodeScreenshot(const Image& picture);

/// A PNG with alpha. A picture of one channel becomes red, as it samples.
[[nodiscard]] std::string pngFileOf(const Image& picture);

/// The site's .bin.
[[nodiscard]] std::string volumeFileOf(const Image& volume);

}  // namespace mainimage
