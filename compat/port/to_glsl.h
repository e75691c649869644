#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// A whole fragment shader for each pass, a manifest of their wiring, and media/.
[[nodiscard]] Port portToGlsl(const Shader& shader, const MediaLibrary& media,
                              const PortChoices& choices = {});

}  // namespace mainimage
