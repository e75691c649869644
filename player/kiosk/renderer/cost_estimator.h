#pragma once

#include <optional>

#include "player/kiosk/renderer/scale_controller.h"

namespace mainimage::kiosk {

/// Finds out what a new shader costs from ever larger small frames, so that its first real frame is of the
/// right size, and so that one which is merely slow never gets to look like a hang.
class CostEstimator {
 public:
  static constexpr double kSlowestFrameSeconds = 1;

  explicit CostEstimator(ScaleController::Goal goal) : goal_(goal) {}

  /// Of the frame to time next.
  [[nodiscard]] double scale() const { return scale_; }
  void observe(double seconds);

  /// What a frame takes at scale 1. Nothing until the rehearsal is over.
  [[nodiscard]] std::optional<double> fullSeconds() const { return fullSeconds_; }
  /// Whether a frame would take over a second even at the lowest scale.
  [[nodiscard]] bool isTooSlow() const { return isTooSlow_; }

 private:
  ScaleController::Goal goal_;
  double scale_ = 1.0 / 64;
  int frames_ = 0;  // At this scale.
  double quickest_ = 0;
  std::optional<double> quickestBefore_;
  std::optional<double> fullSeconds_;
  bool isTooSlow_ = false;
};

}  // namespace mainimage::kiosk
