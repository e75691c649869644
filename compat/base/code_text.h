// Rough looks at code that may be damaged or of any C-like language, and that therefore cannot be parsed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

[[nodiscard]] bool isWordCharacter(char c);

/// The text with spaces in place of its comments, so that offsets and lines stay.
[[nodiscard]] std::string withoutComments(std::string_view text);

/// Every name in the text, in order. The letters within a number, as in 1e5, make none.
[[nodiscard]] std::vector<std::string_view> wordsOf(std::string_view text);
[[nodiscard]] int countWord(std::string_view text, std::string_view word);

/// Where the bracket at `open` closes, counting only its kind; npos if it never does.
[[nodiscard]] std::size_t closingBracket(std::string_view text, std::size_t open);

/// The pieces one after another, each ending a line.
[[nodiscard]] std::string textOf(const Code& code);

/// The author's line for an offset into textOf(code).
[[nodiscard]] Location locateOffset(const Code& code, std::size_t offset);

}  // namespace mainimage
