// A pass of ShaderToy code as a whole fragment shader that leans on none of WebGL's guarantees.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/format.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::porting {

struct PlainUniform {
  std::string name;  // As in the port.
  glsl::Type type;
  UniformBinding binding;
};

struct PlainPass {
  std::string text;
  std::vector<PlainUniform> uniforms;  // Those that a host must set once a pass, samplers too.
};

struct PlainOptions {
  /// Without one it is ES 3.00, unless the code needs desktop GLSL's conversions.
  std::optional<GlslVersion> version = GlslVersion::Es300;
  bool zeroesAll = false;  // Also what is sure to be written first.
  std::function<void(const glsl::Program&, glsl::Edits&)> lastRewrite;
};

/// `heading` is a comment for the top. Throws ShaderError, also if glslang does not take the result.
[[nodiscard]] PlainPass plainPassOf(const Shader& shader, const Pass& pass, const std::string& heading,
                                    const PlainOptions& options);

}  // namespace mainimage::porting
