// Pictures in memory as the bytes of files. The top row comes first.
#pragma once

#include <string>

#include "runtime/media/picture.h"

namespace mainimage {

/// A PNG without alpha, of an RGBA picture.
[[nodiscard]] std::string encodeScreenshot(const Picture& picture);

/// A PNG with alpha. A picture of one channel becomes red, as it samples.
[[nodiscard]] std::string pngFileOf(const Picture& picture);

/// The site's .bin.
[[nodiscard]] std::string volumeFileOf(const Picture& volume);

}  // namespace mainimage
