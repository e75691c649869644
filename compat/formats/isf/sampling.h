// ISF reads an image only by name, through its IMG_ macros, and always linear and clamped. So in a port a
// sampler is the number of its channel, and functions of ours choose the image, wrap and filter.
#pragma once

#include <map>
#include <string>

#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"
#include "compat/model/shader.h"

namespace mainimage::isf {

/// The GLSL that stands for one channel.
struct ChannelCode {
  std::string color;  // It may use `uv`, and `pixel`, which is uv times RENDERSIZE.
  std::string size;
  Sampler sampler;
};

/// vec4 f(sampler2D s) { return texture(s, uv); }   ->   vec4 f(int s) { return port_textureSUFFIX(s, uv); }
///
/// Returns the definitions of the functions that the code now calls. Throws InputError.
[[nodiscard]] std::string replaceSamplers(const Pass& pass, const glsl::Program& program, glsl::Edits& edits,
                                          const std::map<int, ChannelCode>& channels,
                                          const std::string& suffix);

}  // namespace mainimage::isf
