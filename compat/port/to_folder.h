#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// image.glsl, a file for each other pass and for Common, and a copy of each file that `media` finds.
[[nodiscard]] Port portToFolder(const Shader& original, const MediaLibrary& media,
                                const PortChoices& choices = {});

}  // namespace mainimage
