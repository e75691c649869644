#pragma once

#include <string>

#include "compat/model/shader.h"

namespace mainimage::porting {

/// Whose work a port is. Each text is one line without control characters, and otherwise untrusted.
struct Credit {
  std::string title;
  std::string author;
  std::string address;  // On the site; empty if it is not from there. Safe as it is.
  std::string licence;

  /// Lines that start with "//", for GLSL, HLSL, JavaScript and C#.
  [[nodiscard]] std::string comment() const;
};

[[nodiscard]] Credit creditOf(const Shader& shader);

/// One line of untrusted text as a "//" comment that ends where the line does.
[[nodiscard]] std::string commentLine(std::string_view text);

}  // namespace mainimage::porting
