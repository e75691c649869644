#pragma once

#include "compat/formats/port/port.h"

namespace mainimage {

/// index.html, which holds the shaders, their media and the script that runs them.
[[nodiscard]] Port writeWebPage(const Shader& shader, const MediaLibrary& media,
                                const PortSettings& choices = {});

}  // namespace mainimage
