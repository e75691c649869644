// Finds the <script> elements of a web page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

struct PageScript {
  std::string type;
  std::string id;
  std::string source;  // If it is empty, the element holds `code` itself.
  CodePiece code;

  [[nodiscard]] bool isJavaScript() const {
    return type.empty() || type.ends_with("javascript") || type == "module";
  }
};

[[nodiscard]] bool isWebPage(std::string_view text, const std::string& fileName);

/// Returns the first 64 in their order, without those that are commented out.
[[nodiscard]] std::vector<PageScript> scriptsOfPage(const CodePiece& page);

/// Returns the value of an attribute among those of a tag, or an empty string.
[[nodiscard]] std::string attributeOf(std::string_view attributes, const char* name);

}  // namespace mainimage
