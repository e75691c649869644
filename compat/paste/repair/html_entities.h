#pragma once

#include <string>
#include <string_view>

namespace mainimage {

/// What one HTML character reference, such as "&lt;" or "&#215;", stands for; itself if it is none.
[[nodiscard]] std::string decodeEntity(std::string_view entity);

}  // namespace mainimage
