#pragma once

#include <optional>

#include "runtime/compare/experiment/scorer.h"
#include "runtime/compare/explore/budget.h"
#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// A short scenario that shows a difference.
struct Finding {
  Scenario scenario;
  Observation observed;
};

/// Decides whether the wrong pixels of a trial are more than rounding, and cuts the trial down to the frames
/// that show it.
class Examiner {
 public:
  /// The arguments must outlive the examiner.
  Examiner(const InputSpace& space, const Side& original, const Side& port)
      : space_(space), original_(original), port_(port) {}

  [[nodiscard]] std::optional<Finding> examine(const PlannedTrial& planned, const Scenario& scenario,
                                               const Observation& observed);
  /// A small frame has too few pixels to tell a small mistake from rounding. This draws the worst of the
  /// frames that passed as rounding again, at their full size.
  [[nodiscard]] std::optional<Finding> reexamine();

  /// Returns the frame with the most wrong pixels among those that passed as rounding.
  [[nodiscard]] std::optional<Finding> worstOfRounding();

  /// Runs the frames of `scenario` that the one with this index depends on.
  [[nodiscard]] Finding excerpt(const Scenario& scenario, std::size_t index);

  /// Returns the operations that were spent since the last call.
  [[nodiscard]] double takeCost(const CostModel& costs);
  [[nodiscard]] bool hasSeenRounding() const { return hasSeenRounding_; }

 private:
  struct Doubt {
    double wrongFraction = 0;
    PlannedTrial planned;
    std::size_t frame = 0;
  };

  [[nodiscard]] Agreement judge(const Scenario& scenario, const Observation& observed, std::size_t index);
  [[nodiscard]] std::optional<Finding> confirm(const Trial& trial, std::size_t index);

  const InputSpace& space_;
  const Side& original_;
  const Side& port_;
  std::optional<Experiment> experiment_;
  std::vector<Doubt> doubts_;
  std::vector<std::pair<Size, double>> drawn_;  // These are sizes, and numbers of frames of both sides.
  bool hasSeenRounding_ = false;
};

}  // namespace mainimage::compare
