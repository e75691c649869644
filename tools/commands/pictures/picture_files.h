#pragma once

#include <string>

#include "runtime/media/picture.h"

namespace mainimage {

/// A PNG without alpha, of RGBA bytes with the top row first.
[[nodiscard]] std::string encodeScreenshot(const Picture& picture);

}  // namespace mainimage
