#pragma once

#include <map>
#include <string>

#include "compat/base/json.h"
#include "compat/formats/port/plain_pass.h"

namespace mainimage::porting {

/// A fragment shader as functions and globals that may stand in a CGPROGRAM. `void frag_main()` reads the
/// global `fragPosition`, and leaves its colour in `output`.
struct HlslCode {
  std::string text;
  std::string output;
  std::map<std::string, std::string> renamed;  // The names that HLSL or Unity had taken.
  std::vector<PlainUniform> uniforms;
};

/// By way of plain GLSL, glslang and SPIRV-Cross. Throws Error.
[[nodiscard]] HlslCode hlslOfPass(const Shader& shader, const Pass& pass);

/// This is the part of hlslOfPass() that runs in a worker process.
[[nodiscard]] Json glslToHlslTask(const Json& glsl);

}  // namespace mainimage::porting
