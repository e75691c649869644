// Writes a shader as a p5.js sketch.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// With channels or several passes, the sketch also gets a manifest and passes.js.
[[nodiscard]] Port writeP5(const Shader& shader, const MediaLibrary& media, const PortSettings& settings);

}  // namespace mainimage
