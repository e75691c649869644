#pragma once

#include <charconv>
#include <string_view>

#include "compat/base/text.h"

namespace mainimage {

/// The decimal number that `text` starts with after any spaces, whatever the locale; 0 if there is none.
[[nodiscard]] inline double leadingNumber(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace mainimage
