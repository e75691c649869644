#pragma once

#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Whether this shader's picture survives the compute back end. A driver may round the same code
/// differently in the two stages, which a chaotic hash turns into another picture, and nothing in
/// the source tells when. So a few small frames are drawn both ways, once for a shader and driver.
[[nodiscard]] bool computeMatchesFragment(const gl::Device& device, const Shader& shader,
                                          CompileOptions options);

/// The share of the RGBA pixels that are more than 3 levels apart in some channel.
[[nodiscard]] double shareOfVisibleDifferences(std::span<const std::uint8_t> a,
                                               std::span<const std::uint8_t> b);

}  // namespace mainimage
