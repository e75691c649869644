#include "runtime/input/mouse.h"

#include <algorithm>

namespace mainimage {

MouseInput MouseInput::scaled(double across, double up) const {
  return {{iMouse[0] * across, iMouse[1] * up, iMouse[2] * across, iMouse[3] * up},
          {hover.x * across, hover.y * up},
          hasHovered};
}

void Mouse::press(Point at) {
  hover_ = at;
  queued_.push_back({at, at, true});
}

void Mouse::move(Point to) {
  hover_ = to;
  if (!newest().isHeld) return;
  newest().position = to;
  isDragNew_ = true;
}

void Mouse::release() {
  isDragNew_ |= newest().isHeld;
  newest().isHeld = false;
}

void Mouse::set(Point at, bool isDown) {
  if (hover_ != at) move(at);
  if (isDown != newest().isHeld) isDown ? press(at) : release();
}

void Mouse::scale(double across, double up) {
  const auto scalePoint = [&](Point& point) { point = {point.x * across, point.y * up}; };
  const auto scaleDrag = [&](Drag& drag) {
    scalePoint(drag.start);
    scalePoint(drag.position);
  };
  scaleDrag(current_);
  std::ranges::for_each(queued_, scaleDrag);
  if (hover_) scalePoint(*hover_);
}

MouseInput Mouse::nextFrame() {
  const bool isFresh = !queued_.empty();
  if (isFresh) {
    current_ = queued_.front();
    queued_.pop_front();
  }
  isDragNew_ = false;
  // Subtracting from 0 never gives -0, whose sign a shader could see.
  const double z = current_.isHeld ? current_.start.x : 0 - current_.start.x;
  const double w = isFresh ? current_.start.y : 0 - current_.start.y;
  return {{current_.position.x, current_.position.y, z, w}, hover_.value_or(Point()), hover_.has_value()};
}

}  // namespace mainimage
