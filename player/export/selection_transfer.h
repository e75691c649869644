// Hands the shader that is on screen to a `render` process, which opens its source again.
#pragma once

#include <functional>
#include <string>

#include "player/session/selection.h"

namespace mainimage {

/// Returns bytes that name the selection's source, and hold what the user has changed but not saved.
[[nodiscard]] std::string describeSelection(const Selection& selection);

/// Throws Error.
[[nodiscard]] Shader loadDescribedSelection(const std::string& description,
                                            const std::function<Collection(const ShaderAddress&)>& open);

}  // namespace mainimage
