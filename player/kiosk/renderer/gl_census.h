#pragma once

#include <glad/gl.h>

#include <array>
#include <set>

namespace mainimage::kiosk {

/// Counts the GL objects that are alive by asking the driver, so that a leak shows whoever has made it.
class GlCensus {
 public:
  /// No other context that shares objects may be at work.
  [[nodiscard]] std::size_t count();

 private:
  struct Names {
    std::set<GLuint> alive;
    GLuint highest = 0;  // That has been asked about.
  };

  std::array<Names, 6> kinds_;
};

}  // namespace mainimage::kiosk
