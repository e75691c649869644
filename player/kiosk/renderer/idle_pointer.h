#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/input/mouse.h"

namespace mainimage::kiosk {

/// A pointer that drags along a slow curve and lifts now and then, as a visitor's finger would.
struct IdlePointer {
  Point at;  // In fractions of the picture.
  bool isDown = false;

  [[nodiscard]] static IdlePointer after(double seconds) {
    constexpr double kStroke = 9;
    constexpr double kRest = 1;  // It stays where it is meanwhile, so nothing jumps.
    const double within = std::fmod(seconds, kStroke + kRest);
    const double way = std::floor(seconds / (kStroke + kRest)) * kStroke + std::min(within, kStroke);
    return {{0.5 + 0.25 * std::sin(0.31 * way) + 0.12 * std::sin(0.73 * way),
             0.5 + 0.22 * std::sin(0.23 * way) - 0.1 * std::sin(0.59 * way)},
            within < kStroke};
  }
};

}  // namespace mainimage::kiosk
