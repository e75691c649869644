#pragma once

#include <chrono>
#include <limits>

#include "runtime/compare/experiment/agreement.h"

namespace mainimage::compare {

using Deadline = std::chrono::steady_clock::time_point;

/// Says how near a theory brings an experiment to the pictures that are wanted.
class Scorer {
 public:
  /// The distance of a theory that was not drawn to the end, being past its bound or the deadline.
  static constexpr double kFar = std::numeric_limits<double>::infinity();

  /// `start` is what the experiment draws before any hypothesis is added. All must outlive it.
  Scorer(Experiment& experiment, const FrameSet& start, const FrameSet& wanted, Deadline deadline);

  /// Chooses the few moments and pixels that `distanceOf` draws, from where this theory is still wrong.
  void focusOn(const Theory& theory);
  void focusOnStart() { focusOn(start_); }

  /// Quick, and comparable only within one focus.
  [[nodiscard]] double distanceOf(const Theory& theory, double bound = kFar);
  [[nodiscard]] double distanceAt(const std::set<std::size_t>& moments, const Theory& theory,
                                  double bound = kFar);

  /// These draw every pixel of every moment.
  [[nodiscard]] Agreement agreementOf(const Theory& theory);
  [[nodiscard]] bool isExact(const Theory& theory);

  /// The moments that the theory in focus gets wrong, with their shares of wrong pixels.
  [[nodiscard]] const std::map<std::size_t, double>& wrongMoments() const { return wrong_; }
  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const FrameSet& wanted() const { return wanted_; }
  [[nodiscard]] bool isOutOfTime() const { return std::chrono::steady_clock::now() > deadline_; }

 private:
  void focusOn(const FrameSet& drawn);

  Experiment& experiment_;
  const FrameSet& start_;
  const FrameSet& wanted_;
  FrameSet sampled_;
  Deadline deadline_;
  std::map<std::size_t, double> wrong_;
  std::set<std::size_t> probes_;
  Sampling sampling_ = Sampling::Whole;
};

}  // namespace mainimage::compare
