// The GLSL that an ISF host puts before the author's code.
#pragma once

#include <string>
#include <string_view>

#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/isf/header.h"

namespace mainimage::isf {

/// Whether a host feeds this image from the layer that a filter or a transition is applied to.
[[nodiscard]] bool isLayerImage(std::string_view name);

/// Returns ISF's uniforms, variables and IMG_ functions. Those that `code` does not name are left out, so
/// that a port stays short. `code` is that of both stages, without comments.
[[nodiscard]] HostConventions conventionsFor(const Header& header, std::string_view code);

/// Returns a declaration for each input and image of the header.
[[nodiscard]] std::string declarationsFor(const Header& header);

}  // namespace mainimage::isf
