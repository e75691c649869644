// Every target starts from ShaderToy code, so a shader in another dialect becomes that first.
#pragma once

#include "compat/model/shader.h"

namespace mainimage::porting {

enum class Destination {
  Shadertoy,  // It has only its own uniforms, and no hover.
  OwnHost     // It also sets constant uniforms, and kPointerUniform.
};

/// Gives each pass that is a whole fragment shader a mainImage(), which works out the dialect's uniforms from
/// the site's and calls the author's main(). Its notes say what will differ. Throws Error.
[[nodiscard]] Shader asShadertoyShader(const Shader& shader, Destination destination);

}  // namespace mainimage::porting
