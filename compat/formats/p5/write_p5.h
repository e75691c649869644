#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// Writes a sketch folder. With channels or several passes, it also has a manifest and passes.js.
[[nodiscard]] Port writeP5(const Shader& shader, const MediaLibrary& media,
                           const PortSettings& settings = {});

}  // namespace mainimage
