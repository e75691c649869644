#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// A sketch folder. Where there are channels or several passes, it has a manifest and a script that wires
/// them.
[[nodiscard]] Port writeP5(const Shader& shader, const MediaLibrary& media, const PortSettings& choices = {});

}  // namespace mainimage
