#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// An unlit ShaderLab file, and a script for the inputs that Unity does not give a shader by itself.
[[nodiscard]] Port portToUnity(const Shader& shader, const MediaLibrary& media,
                               const PortChoices& choices = {});

}  // namespace mainimage
