// The exploration's work is counted in operations and never timed, so a verdict does not depend on the load
// of the machine. One operation is a scalar addition in one pixel.
#pragma once

#include <vector>

#include "runtime/compare/coverage/coverage.h"
#include "runtime/compare/explore/sweeps.h"

namespace mainimage::compare {

/// One core does this many operations in about a second on llvmpipe.
constexpr double kOperationsPerSecond = 2e10;

/// The cost of drawing and comparing both sides.
struct CostModel {
  double perTrial = 0;
  double perFrame = 0;
  double perPixel = 0;       // This is the part of a pixel's cost that sampling does not save.
  double perImagePixel = 0;  // This is the rest.

  void addSide(const CompiledShader& shader, const Coverage& coverage);
  /// See Probing::cellSize.
  [[nodiscard]] double ofFrame(Size size, int cellSize = 0) const;
  [[nodiscard]] double ofTrial(const Trial& trial, const InputSpace& space, int cellSize = 0) const;
};

/// Returns the smallest size of that shape at which a trial still says something.
[[nodiscard]] Size smallestSizeLike(Size size, const InputSpace& space);

struct PlannedTrial {
  Trial trial;
  Size fullSize;  // The trial had this size before it was reduced.
  int cellSize = 0;
};

struct SweepPlan {
  std::vector<PlannedTrial> trials;
  bool isComplete = true;
};

/// Fits a sweep to `allowance` operations. It first reduces the sizes, or samples those that must be kept,
/// and then drops the last settings. `canSample` is false if an Image pass has feedback.
[[nodiscard]] SweepPlan planSweep(Sweep sweep, double allowance, const CostModel& costs,
                                  const InputSpace& space, bool canSample);

}  // namespace mainimage::compare
