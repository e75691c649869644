// glslViewer and glslCanvas draw several passes with one file: BUFFER_0 is defined while it draws u_buffer0.
#pragma once

#include <string>

#include "compat/model/shader.h"

namespace mainimage {

/// Turns a shader of one pass into those that its macros ask for. `code` is `text` without comments. A kind
/// of pass that is not supported becomes one of the shader's faults.
void addViewerPasses(Shader& shader, const std::string& text, const std::string& code);

}  // namespace mainimage
