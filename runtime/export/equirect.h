#pragma once

#include "compat/model/shader.h"

namespace mainimage {

/// Makes the Image pass show every direction, with -Z in the middle and +Y at the top. It calls the pass's
/// mainVR, or else shows Cube A. Throws InputError if the shader has neither.
void projectToEquirect(Shader& shader);

}  // namespace mainimage
