#pragma once

#include <array>
#include <deque>
#include <optional>

namespace mainimage {

/// In pixels of the picture, from its bottom left.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct MouseInput {
  std::array<double, 4> site{};  // iMouse.
  Point hover;                   // Where the pointer is, with or without a button.
  bool hasHovered = false;       // The pointer has been over the picture.

  bool operator==(const MouseInput&) const = default;
};

/// Turns a pointer's events into what each frame sees.
class Mouse {
 public:
  void press(Point at);
  void move(Point to);
  void release();
  /// Keeps every position on its spot of a picture that becomes so many times as wide and as high.
  void scale(double across, double up);

  /// Call once a frame. Presses wait in line, so each has a frame of its own on which w is positive.
  MouseInput nextFrame();

  /// Whether the next frame will see another iMouse than the last did.
  [[nodiscard]] bool hasPendingChange() const { return !waiting_.empty() || isDragNew_; }

 private:
  struct Drag {
    Point start;
    Point position;
    bool isHeld = false;
  };

  Drag& newest() { return waiting_.empty() ? shown_ : waiting_.back(); }

  Drag shown_;
  std::deque<Drag> waiting_;
  std::optional<Point> hover_;
  bool isDragNew_ = false;
};

}  // namespace mainimage
