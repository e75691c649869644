#pragma once

#include <string>
#include <string_view>

namespace mainimage {

/// As one word for sh, bash or zsh, whatever it holds.
[[nodiscard]] inline std::string singleQuoted(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

}  // namespace mainimage
