#pragma once

#include <gmock/gmock.h>

#include <string>

#include "compat/base/pattern.h"

namespace mainimage::test {

/// On Windows, GoogleTest's ContainsRegex() knows neither alternatives nor classes of characters.
inline auto containsPattern(const std::string& expression) {
  return testing::Truly(
      [pattern = Pattern(expression)](const std::string& text) { return pattern.isIn(text); });
}

}  // namespace mainimage::test
