// Reads and writes directives such as: #iUniform float speed = 1.0 in { 0.0, 5.0 } step 0.1
#pragma once

#include <optional>
#include <string>

#include "compat/formats/folder/directives.h"

namespace mainimage::folder {

/// A uniform that the author declares with a default value, and that the user may adjust.
struct CustomUniform {
  std::string type;  // A GLSL type.
  std::string name;
  UniformBinding binding;

  /// For example "uniform float speed;".
  [[nodiscard]] std::string declaration() const;
  /// For example "vec2(1.0, 0.5)".
  [[nodiscard]] std::string value() const;
  /// The line that readUniform() reads.
  [[nodiscard]] std::string directive() const;
};

[[nodiscard]] CustomUniform readUniform(Directive& directive);

/// Returns the uniform if `piece` holds its declaration and nothing else.
[[nodiscard]] std::optional<CustomUniform> customUniformIn(const CodePiece& piece, const UniformTable& table);

}  // namespace mainimage::folder
