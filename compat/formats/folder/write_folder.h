#pragma once

#include "compat/formats/port/port.h"

namespace mainimage {

/// image.glsl, a file for each other pass and for Common, and a copy of each file that `media` finds.
[[nodiscard]] Port writeFolder(const Shader& original, const MediaLibrary& media,
                               const PortSettings& choices = {});

}  // namespace mainimage
