// What the dialects that write a whole fragment shader have in common.
#pragma once

#include <span>
#include <string>

#include "compat/formats/common/format.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// The hover in pixels from the bottom left, and 1 once there is one. Ports use it, since the site has none.
constexpr const char* kPointerUniform = "iPointer";
[[nodiscard]] UniformBinding pointerUniform();

struct HostConventions {
  UniformTable uniforms;  // Added to the site's, which any dialect may declare.
  std::string prelude;
  /// The vertex's position as a GLSL vec4, given `uv` from 0 to 1.
  std::string position = "vec4(2. * uv - 1., 0, 1)";
  Sampler imageSampler = {Filter::Linear, Wrap::Repeat, true};
};

/// One Image pass. Each attribute or varying gets the position, the normal, white or the uv, by its name.
[[nodiscard]] Shader hostedShader(const ProgramSource& source, const Origin& origin, HostConventions rules);

/// A function for Host::prelude that feeds the input `name`.
[[nodiscard]] std::string vertexInputFunction(std::string_view name, std::string_view expression);

/// Moves the drawing into 8-bit buffers, one for each of the one or two `samplers`, which then read the
/// outputs of the frame before.
void addFeedback(Shader& shader, const std::vector<std::string>& samplers, Filter filter);

/// Gives the sampler `name` the channel `wanted` if that is free, or else the first that is. Nothing if none
/// is.
std::optional<int> claimChannel(Shader& shader, const std::string& name, std::optional<int> wanted = {});

/// Binds what the dialect's table leaves out: samplers, their sizes, transforms and initial values.
void bindRemainingUniforms(Shader& shader, std::span<const DeclaredUniform> declared);

/// The pointer from 0 to 1 with y up, which rests at `resting` until it first moves.
[[nodiscard]] std::vector<Formula> normalizedPointer(double resting);

/// The customary names for the size, the time, the frame and the pointer, with the pointer in pixels, y up.
[[nodiscard]] UniformTable conventionalUniforms();

}  // namespace mainimage
