#pragma once

#include <optional>
#include <vector>

#include "player/kiosk/clock.h"

namespace mainimage::kiosk {

/// Chooses the render scale from the time that frames take. It steps down at once, and up only after a calm
/// that gets longer each time that a step up has been taken back, so it settles.
class ScaleController {
 public:
  struct Goal {
    double seconds = 1.0 / 60;  // That drawing a frame may take.
    double minScale = 0.25;
  };

  /// `fullSeconds` is a guess at what a frame takes at scale 1. A governor that `isLocked` only keeps count.
  ScaleController(double fullSeconds, Goal goal, bool isLocked = false);

  /// Call for each frame that was drawn at scale().
  void observe(double seconds, Goal goal, TimePoint now);

  [[nodiscard]] double scale() const { return scale_; }
  /// A smoothed estimate of what a frame takes at scale 1.
  [[nodiscard]] double fullSeconds() const { return fullSeconds_; }

 private:
  void judge(double seconds, Goal goal, TimePoint now);
  void moveTo(double scale);

  double scale_;
  double fullSeconds_;
  bool isLocked_;
  std::vector<double> samples_;
  std::optional<TimePoint> samplingSince_;
  std::optional<TimePoint> calmSince_;
  double calmScale_ = 1;  // The largest that every judgement of the calm has allowed.
  Duration calmNeeded_ = std::chrono::seconds(1);
  bool hasRisen_ = false;
};

}  // namespace mainimage::kiosk
