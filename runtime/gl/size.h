#pragma once

#include <cstddef>

namespace mainimage {

/// A size in pixels.
struct Size {
  int width = 1;
  int height = 1;

  bool operator==(const Size&) const = default;
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
};

}  // namespace mainimage
