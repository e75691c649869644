#pragma once

#include <chrono>
#include <limits>

#include "runtime/compare/experiment/experiment.h"

namespace mainimage::compare {

/// How well two renderings agree, from best to worst.
enum class Agreement {
  Same,      // No pixel is wrong.
  Rounding,  // A few scattered pixels are wrong, all of them sensitive to rounding.
  Noise,     // Many pixels are wrong, but only sensitive ones, and by no more than rounding can cause.
  Differs,
};

/// Returns how well `drawn` agrees with `expected`. To find the pixels that are sensitive to rounding, it
/// draws the combination again with slightly perturbed coordinates, time and hashes.
[[nodiscard]] Agreement agreementOf(Experiment& experiment, const Combination& combination,
                                    const FrameSet& drawn, const FrameSet& expected);

/// Returns the fraction of wrong pixels in each frame that has any.
[[nodiscard]] std::map<std::size_t, double> wrongFractions(const FrameSet& a, const FrameSet& b,
                                                           const Tolerance& tolerance);

using Deadline = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

/// Measures how close a combination of mistakes brings an experiment to the expected images.
class Scorer {
 public:
  /// This is the distance of a combination whose run was abandoned at its bound or at the deadline.
  static constexpr double kInfinite = std::numeric_limits<double>::infinity();

  /// `start` is what the experiment draws without any hypothesis. The arguments must outlive the scorer.
  Scorer(Experiment& experiment, const FrameSet& start, const FrameSet& expected, Deadline deadline);

  /// Chooses the few frames and pixels that distanceOf() draws, from those that this combination still gets
  /// wrong.
  void focusOn(const Combination& combination);
  void focusOnStart() { focusOn(start_); }

  /// These are fast, but their results are only comparable until the next focusOn().
  [[nodiscard]] double distanceOf(const Combination& combination, double bound = kInfinite);
  [[nodiscard]] double distanceAt(const std::set<std::size_t>& indices, const Combination& combination,
                                  double bound = kInfinite);

  /// These draw every pixel of every frame.
  [[nodiscard]] Agreement agreementOf(const Combination& combination);
  [[nodiscard]] bool isExact(const Combination& combination);

  /// Returns the fraction of wrong pixels in each frame that the last focusOn() found wrong.
  [[nodiscard]] const std::map<std::size_t, double>& wrongFrames() const { return wrong_; }
  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const FrameSet& expected() const { return expected_; }
  [[nodiscard]] bool isOutOfTime() const { return std::chrono::steady_clock::now() > deadline_; }

 private:
  void focusOn(const FrameSet& drawn);

  Experiment& experiment_;
  const FrameSet& start_;
  const FrameSet& expected_;
  FrameSet sampled_;
  Deadline deadline_;
  std::map<std::size_t, double> wrong_;
  std::set<std::size_t> probes_;
  Sampling sampling_ = Sampling::Whole;
};

}  // namespace mainimage::compare
