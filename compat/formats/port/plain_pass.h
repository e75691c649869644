// Turns a pass of Shadertoy code into a whole fragment shader that relies on none of WebGL's guarantees.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/format.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::porting {

struct PlainUniform {
  std::string name;  // The name in the port.
  glsl::Type type;
  UniformBinding binding;
};

struct PlainPass {
  std::string text;
  std::vector<PlainUniform> uniforms;  // The host must set these for the pass. They include samplers.
};

struct PlainOptions {
  /// If it is empty, the version is ES 3.00, unless the code needs desktop GLSL's implicit conversions.
  std::optional<GlslVersion> version = GlslVersion::Es300;
  bool zeroesAll = false;  // If set, even variables that are always written before use are zeroed.
  std::function<void(const glsl::Program&, glsl::Edits&)> lastRewrite;
};

/// `heading` is a comment for the top of the file. Throws ShaderError, also if glslang rejects the result.
[[nodiscard]] PlainPass plainPassOf(const Shader& shader, const Pass& pass, const std::string& heading,
                                    const PlainOptions& options);

}  // namespace mainimage::porting
