#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// index.html, which holds the shaders, their media and the script that runs them.
[[nodiscard]] Port portToWebgl(const Shader& shader, const MediaLibrary& media,
                               const PortChoices& choices = {});

}  // namespace mainimage
