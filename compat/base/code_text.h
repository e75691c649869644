// Rough searches in code that cannot be parsed, because it may be damaged or in any C-like language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compat/base/code_lexer.h"

namespace mainimage {

/// Replaces comments by spaces, so that offsets and line numbers stay the same.
[[nodiscard]] std::string withoutComments(std::string_view text);

/// Returns every name in the text, in order. Letters inside a number, as in 1e5, are not names.
[[nodiscard]] std::vector<std::string_view> wordsOf(std::string_view text);
[[nodiscard]] int countWord(std::string_view text, std::string_view word);

/// Finds the bracket that closes the one at `open`, ignoring other kinds. Returns npos if there is none.
[[nodiscard]] std::size_t closingBracket(std::string_view text, std::size_t open);

}  // namespace mainimage
