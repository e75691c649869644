#pragma once

#include "compat/formats/port/port.h"

namespace mainimage {

/// A whole fragment shader for each pass, a manifest of their wiring, and media/.
[[nodiscard]] Port writeGlsl(const Shader& shader, const MediaLibrary& media,
                             const PortSettings& choices = {});

}  // namespace mainimage
