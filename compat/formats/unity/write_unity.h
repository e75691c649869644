#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// Writes an unlit ShaderLab file, and a C# script for the inputs that Unity does not provide by itself.
[[nodiscard]] Port writeUnity(const Shader& shader, const MediaLibrary& media,
                              const PortSettings& settings = {});

}  // namespace mainimage
