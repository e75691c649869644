#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// A sketch folder. Where there are channels or several passes, it has a manifest and a script that wires
/// them.
[[nodiscard]] Port portToP5(const Shader& shader, const MediaLibrary& media, const PortChoices& choices = {});

}  // namespace mainimage
