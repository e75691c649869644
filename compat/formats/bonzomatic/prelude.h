#pragma once

#include <string>
#include <string_view>

namespace mainimage::bonzomatic {

/// Defines, in GLSL ES 3.00, what the code uses of desktop GLSL's 1D samplers and images. A sampler1D has the
/// member `component`, which selects a component of the buffer that spectrum.glsl draws on channel 0. A
/// uimage2D has the member `index`: 0 to 2 are this frame's images, and 3 to 5 the previous frame's.
[[nodiscard]] std::string preludeFor(std::string_view code);

}  // namespace mainimage::bonzomatic
