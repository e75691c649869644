// The editor works on text with LF and without a byte order mark, and saves it as the file had it. Bytes that
// are not UTF-8, such as comments in GBK or Latin-1, pass through unchanged.
#pragma once

#include <string>
#include <string_view>

namespace mainimage {

/// Throws InputError for damaged UTF-16.
[[nodiscard]] std::string decodeForEditing(std::string_view bytes);

/// Gives `text` the encoding and the line breaks of `model`. If it is the text of `model`, it returns that.
[[nodiscard]] std::string encodeLike(const std::string& text, std::string_view model);

}  // namespace mainimage
