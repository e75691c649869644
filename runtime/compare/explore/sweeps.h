// A sweep varies one input across its range, and near the values that the code compares it with.
#pragma once

#include <string>
#include <vector>

#include "runtime/compare/explore/trial.h"

namespace mainimage::compare {

/// The most telling trials and settings come first, so that an expensive shader can do without the last.
struct Sweep {
  std::vector<Trial> trials;
  double weight = 0;  // This is its part of the budget.
  /// Each setting may show what no other does, so the sweep may go well over its budget.
  bool isDemanded = false;
  std::string name;  // If it has one, the user is told when the sweep was cut short.
};

/// Returns the job's inputs at its start.
[[nodiscard]] Setting usualSetting(const InputSpace& space);
/// Returns a trial at the job's size and frame rate.
[[nodiscard]] Trial usualTrial(const InputSpace& space, std::vector<Setting> settings);

/// Returns the date at iTime 0 for these components of iDate.
[[nodiscard]] LocalDate dateFromParts(const std::array<double, 4>& parts);

/// Returns the sweeps for the inputs that vary, with the large sizes last.
[[nodiscard]] std::vector<Sweep> sweepsOf(const InputSpace& space);

/// Returns a sweep with one trial, which takes turns among the settings that need no other size or frame
/// rate.
[[nodiscard]] Sweep mergeSweeps(const std::vector<Sweep>& sweeps, const InputSpace& space);

/// Returns portrait, square and wide sizes with about the area of the job's.
[[nodiscard]] std::vector<Size> shapesOf(const InputSpace& space);

}  // namespace mainimage::compare
