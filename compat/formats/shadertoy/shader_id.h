#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mainimage {

/// The id that `text` is, or that is in the site's address that `text` is. Nothing if it is neither an id nor
/// an address. Throws InputError for an address of anything else, since only the site is ever asked.
[[nodiscard]] std::optional<std::string> shaderIdIn(std::string_view text);

/// A SOURCE as it may be printed: an address loses its query, which may hold the API's key.
[[nodiscard]] std::string withoutQuery(std::string_view source);

}  // namespace mainimage
