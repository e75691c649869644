#pragma once

#include <chrono>
#include <limits>

#include "tools/compare/diagnosis/agreement.h"

namespace mainimage::compare {

using Deadline = std::chrono::steady_clock::time_point;

/// Says how near a theory brings an experiment to the pictures that are wanted.
class Judge {
 public:
  /// The distance of a theory that was not drawn to the end, being past its bound or the deadline.
  static constexpr double kFar = std::numeric_limits<double>::infinity();

  /// `start` is what the experiment draws before any hypothesis is added. All must outlive it.
  Judge(Experiment& experiment, const Film& start, const Film& wanted, Deadline deadline);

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
  [[nodiscard]] const Film& wanted() const { return wanted_; }
  [[nodiscard]] bool isOutOfTime() const { return std::chrono::steady_clock::now() > deadline_; }

 private:
  void focusOn(const Film& drawn);

  Experiment& experiment_;
  const Film& start_;
  const Film& wanted_;
  Film sampled_;
  Deadline deadline_;
  std::map<std::size_t, double> wrong_;
  std::set<std::size_t> probes_;
  Sampling sampling_ = Sampling::Whole;
};

}  // namespace mainimage::compare
