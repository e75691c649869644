#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mainimage {

/// Converts a text file's bytes to UTF-8 without a byte order mark. Invalid bytes become U+FFFD.
[[nodiscard]] std::string decodeText(std::string_view bytes);

/// Makes untrusted text one line without control characters, cut to `maxLength` characters.
[[nodiscard]] std::string printable(std::string_view text, std::size_t maxLength = std::string::npos);

/// Splits at LF, CRLF or a lone CR, as GLSL does. There is always at least one line.
[[nodiscard]] std::vector<std::string_view> splitLines(std::string_view text);

[[nodiscard]] std::string_view trim(std::string_view text);

/// Converts only ASCII letters to lower case.
[[nodiscard]] std::string lowercase(std::string text);

/// Returns the decimal number that `text` starts with after any spaces, or 0. It ignores the locale.
[[nodiscard]] double leadingNumber(std::string_view text);

/// Quotes any text as one word for sh, bash or zsh.
[[nodiscard]] std::string singleQuoted(std::string_view text);

}  // namespace mainimage
