#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mainimage {

/// Returns the id if `text` is a shader's id or its URL on Shadertoy, and nothing if it is neither an id nor
/// a URL. Throws InputError for any other URL.
[[nodiscard]] std::optional<std::string> shaderIdIn(std::string_view text);

/// Makes a SOURCE argument safe to print by removing a URL's query, which may hold the API key.
[[nodiscard]] std::string withoutQuery(std::string_view source);

}  // namespace mainimage
