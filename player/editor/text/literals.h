// Numbers and colours in code that the user changes by dragging.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "player/editor/text/text_buffer.h"

namespace mainimage {

/// A number with its sign, or the arguments of a vec3 or vec4 that looks like a colour.
struct AdjustableLiteral {
  TextRange range;
  std::array<double, 4> values{};
  int count = 1;            // A colour has 3 or 4 values.
  double white = 1;         // This is the value of a colour's brightest component, such as 255.
  bool isInteger = false;   // It must stay one.
  bool needsSpace = false;  // A minus sign would merge with the operator before it.
  std::string spelling;  // The first number as the author wrote it, without its sign. New values imitate it.

  [[nodiscard]] bool isColor() const { return count > 1; }
  /// Returns how much one step of a drag changes a number. It suits the number's size.
  [[nodiscard]] double step() const;
  /// Rounds `values` to what it writes. A number keeps the precision of `step`.
  [[nodiscard]] std::string spell(std::array<double, 4>& newValues, double step) const;
  /// Returns GLSL that reads the values from the vec4 `uniform`, or nothing if a float cannot hold them.
  [[nodiscard]] std::optional<std::string> readFrom(const std::string& uniform) const;
};

[[nodiscard]] std::optional<AdjustableLiteral> findNumberAt(const TextBuffer& buffer, std::size_t offset);

/// `constructor` is the offset of the word vec3 or vec4.
[[nodiscard]] std::optional<AdjustableLiteral> findColorAt(const TextBuffer& buffer, std::size_t constructor);

}  // namespace mainimage
