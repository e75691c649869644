// Looks for inputs at which two shaders differ, and measures how much of their code it has seen.
#pragma once

#include <optional>

#include "runtime/compare/explore/examiner.h"

namespace mainimage::compare {

struct Exploration {
  /// The images differ in this scenario, or else a buffer that feeds later frames does.
  std::optional<Finding> finding;
  /// Rounding may explain this difference, but so may a typo that the search for causes can prove.
  std::optional<Finding> faintFinding;
  bool hasSeenContent = false;            // The original was not one flat colour throughout.
  std::optional<Diagnostic> scriptError;  // A script failed with some inputs, so those were not compared.
  Diagnostics notes;
};

struct ExploredSide {
  const Side& side;
  Coverage& coverage;
};

/// `effort` scales the budget. Adds the frames that were drawn, and the inputs that varied, to `evidence`.
[[nodiscard]] Exploration explore(const InputSpace& space, ExploredSide original, ExploredSide port,
                                  double effort, Evidence& evidence);

}  // namespace mainimage::compare
