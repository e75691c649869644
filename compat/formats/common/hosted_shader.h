// Shared by the dialects whose code is a whole fragment shader, with a main() of its own.
#pragma once

#include <span>
#include <string>

#include "compat/formats/common/format.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// Ports need this uniform because Shadertoy has no hover. xy is the pointer in pixels from the bottom left,
/// and z becomes 1 once the pointer has moved.
constexpr const char* kPointerUniform = "iPointer";
[[nodiscard]] UniformBinding pointerUniform();

/// Ports need this vec2 in a buffer with a size of its own, where iResolution is not the window's size.
constexpr const char* kWindowSizeUniform = "iWindowSize";
[[nodiscard]] UniformBinding windowSizeUniform();

/// This makes a complete fragment shader of code that has only mainImage().
constexpr const char* kMainOfMainImage =
    "void main() {\n    gl_FragColor.a = 1.;\n    mainImage(gl_FragColor, gl_FragCoord.xy);\n}";

struct HostConventions {
  UniformTable uniforms;  // They are added to Shadertoy's, which any dialect may declare.
  std::string prelude;
  /// The vertex's position as a GLSL vec4, given `uv` from 0 to 1.
  std::string position = "vec4(2. * uv - 1., 0, 1)";
  Sampler imageSampler = {Filter::Linear, Wrap::Repeat, true};
};

/// Makes a shader with one Image pass. The name of each attribute or varying decides whether it receives the
/// position, the normal, a white colour or the uv.
[[nodiscard]] Shader hostedShader(const ProgramSource& source, const Origin& origin,
                                  HostConventions conventions);

/// Returns a GLSL function for Host::prelude that gives the vertex input `name` its value.
[[nodiscard]] std::string vertexInputFunction(std::string_view name, std::string_view expression);

/// Makes the code draw into 8-bit buffers, so that the one or two `samplers` read its previous frame.
void addFeedback(Shader& shader, const std::vector<std::string>& samplers, Filter filter);

/// Gives the sampler `name` the channel `wanted` if that is free, or else the first free one, if there is
/// any.
std::optional<int> claimChannel(Shader& shader, const std::string& name, std::optional<int> wanted = {});

/// Binds what the dialect's table leaves out: samplers, their sizes, transforms and initial values.
void bindRemainingUniforms(Shader& shader, std::span<const DeclaredUniform> declared);

/// Returns the mouse position from 0 to 1, with y up. Both coordinates are `resting` until the mouse moves.
[[nodiscard]] std::vector<Formula> normalizedPointer(double resting);

/// The usual names of the resolution, time, frame and mouse, such as u_time. The mouse is in pixels, y up.
[[nodiscard]] UniformTable conventionalUniforms();

}  // namespace mainimage
