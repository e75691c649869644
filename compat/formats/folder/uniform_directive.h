// #iUniform float speed = 1.0 in { 0.0, 5.0 } step 0.1
#pragma once

#include <optional>
#include <string>

#include "compat/formats/folder/directives.h"

namespace mainimage::folder {

/// A uniform with a value of its own, which the user may adjust.
struct CustomUniform {
  std::string type;  // GLSL's.
  std::string name;
  UniformBinding binding;

  /// "uniform float speed;"
  [[nodiscard]] std::string declaration() const;
  /// "vec2(1.0, 0.5)"
  [[nodiscard]] std::string value() const;
  /// The line that readUniform takes.
  [[nodiscard]] std::string directive() const;
};

[[nodiscard]] CustomUniform readUniform(Directive& directive);

/// The uniform, if `piece` is the declaration of one and nothing else.
[[nodiscard]] std::optional<CustomUniform> customUniformIn(const CodePiece& piece, const UniformTable& table);

}  // namespace mainimage::folder
