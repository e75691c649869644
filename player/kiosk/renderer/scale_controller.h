// Dynamic resolution: the render scale at which a shader holds the frame rate.
#pragma once

#include <optional>
#include <vector>

#include "player/kiosk/clock.h"

namespace mainimage::kiosk {

struct FrameBudget {
  double seconds = 1.0 / 60;  // How long drawing a frame may take.
  double minScale = 0.25;
};

/// Estimates what a new shader costs by timing tiny frames of growing size. Its first real frame then has the
/// right scale, and a shader that is merely slow is never mistaken for a hang.
class CostEstimator {
 public:
  static constexpr double kMaxFrameSeconds = 1;

  explicit CostEstimator(FrameBudget budget) : budget_(budget) {}

  /// Returns the scale of the frame to time next.
  [[nodiscard]] double scale() const { return scale_; }
  void observe(double seconds);

  /// Returns how long a frame takes at scale 1, or nothing while more frames are needed.
  [[nodiscard]] std::optional<double> fullSeconds() const { return fullSeconds_; }
  /// Returns whether a frame would take over kMaxFrameSeconds even at the lowest scale.
  [[nodiscard]] bool isTooSlow() const { return isTooSlow_; }

 private:
  FrameBudget budget_;
  double scale_ = 1.0 / 64;
  std::vector<double> samples_;  // At this scale.
  std::optional<double> previousFastest_;
  std::optional<double> fullSeconds_;
  bool isTooSlow_ = false;
};

/// Adjusts the render scale to the measured frame times. It lowers the scale at once, but raises it only
/// after a delay, which grows each time that a raise has to be undone, so that the scale settles.
class ScaleController {
 public:
  /// `fullSeconds` estimates a frame's time at scale 1. With `isLocked` only that estimate is updated.
  ScaleController(double fullSeconds, FrameBudget budget, bool isLocked = false);

  /// Call this for each frame that was drawn at scale().
  void observe(double seconds, FrameBudget budget, TimePoint now);

  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] double fullSeconds() const { return fullSeconds_; }

 private:
  void adjust(double seconds, FrameBudget budget, TimePoint now);

  double scale_;
  double fullSeconds_;
  bool isLocked_;
  std::vector<double> samples_;
  std::optional<TimePoint> samplingSince_;
  std::optional<TimePoint> headroomSince_;
  double headroomScale_ = 1;  // This is the largest scale that has fit the budget since `headroomSince_`.
  Duration raiseDelay_ = std::chrono::seconds(1);
  bool wasRaised_ = false;
};

}  // namespace mainimage::kiosk
