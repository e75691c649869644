#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// An unlit ShaderLab file, and a script for the inputs that Unity does not give a shader by itself.
[[nodiscard]] Port writeUnity(const Shader& shader, const MediaLibrary& media,
                              const PortSettings& choices = {});

}  // namespace mainimage
