// Writes a shader as an ES module for three.js, with a RawShaderMaterial for each pass.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage::three {

constexpr const char* kPortModule = "shader.js";
constexpr const char* kPortRuntime = "passes.js";

[[nodiscard]] Port write(const Shader& shader, const MediaLibrary& media, const PortSettings& settings);

}  // namespace mainimage::three
