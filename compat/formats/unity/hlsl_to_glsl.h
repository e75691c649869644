#pragma once

#include <string>

#include "compat/base/json.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/model/shader.h"

namespace mainimage::unity {

/// One entry point of an HLSL program as GLSL ES 3.00, by way of glslang and SPIRV-Cross. Uniforms and
/// textures keep their names. Attributes and varyings are named by their semantics, as attribute_POSITION0
/// and varying_TEXCOORD1. `program` has no comments and no includes. Throws ShaderError.
[[nodiscard]] std::string glslOfHlsl(const Code& program, const std::string& function, StageKind stage);

/// This is the part of glslOfHlsl() that runs in a worker process.
[[nodiscard]] Json hlslToGlslTask(const Json& input);

}  // namespace mainimage::unity
