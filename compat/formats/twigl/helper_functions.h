#pragma once

#include <string>
#include <string_view>

namespace mainimage {

/// GLSL for those of twigl's helper functions that `code` calls and does not define itself.
[[nodiscard]] std::string twiglHelpersFor(std::string_view code);

}  // namespace mainimage
