#pragma once

#include <array>
#include <deque>
#include <optional>

namespace mainimage {

/// A position in pixels of the image, from its bottom left.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct MouseInput {
  std::array<double, 4> iMouse{};
  Point hover;              // This follows the pointer whether or not a button is down.
  bool hasHovered = false;  // This is false until the pointer has been over the image.

  bool operator==(const MouseInput&) const = default;
  /// Returns the same positions in an image that is `across` times as wide and `up` times as high.
  [[nodiscard]] MouseInput scaled(double across, double up) const;
};

/// Turns pointer events into the MouseInput of each frame.
class Mouse {
 public:
  void press(Point at);
  void move(Point to);
  void release();
  /// Presses, moves or releases as needed, for a caller that knows the pointer's state and has no events.
  void set(Point at, bool isDown);
  /// Keeps all positions in place when the image becomes `across` times as wide and `up` times as high.
  void scale(double across, double up);

  /// Call this once a frame. Presses are queued, so that each gets a frame in which iMouse.w is positive.
  MouseInput nextFrame();
  /// Returns whether iMouse will change in the next frame.
  [[nodiscard]] bool hasPendingChange() const { return !queued_.empty() || isDragNew_; }

 private:
  struct Drag {
    Point start;
    Point position;
    bool isHeld = false;
  };

  Drag& newest() { return queued_.empty() ? current_ : queued_.back(); }

  Drag current_;
  std::deque<Drag> queued_;
  std::optional<Point> hover_;
  bool isDragNew_ = false;
};

}  // namespace mainimage
