#pragma once

#include "tools/compare/comparison.h"
#include "tools/compare/trial.h"

namespace mainimage::compare {

/// What running a trial shows, before anything is made of it.
struct Observation {
  Film original;  // Key moments, and those at which a difference begins or grows.
  Film port;
  std::vector<std::string> passes;
  std::vector<FrameError> errors;
  std::optional<FirstDifference> first;
  int firstTarget = kImageTarget;  // The pass of `first`.
  TargetSet wrongBuffers;
  bool hasWrongAlpha = false;

  /// Takes in both pictures of a moment.
  void add(const Trial& trial, std::size_t moment, Picture originalPicture, Picture portPicture);

 private:
  double worstKept_ = 0;
};

/// Runs both in step. Buffers are compared too, if both sides have the same ones.
[[nodiscard]] Observation runSideBySide(const Trial& trial,
                                        const std::shared_ptr<const CompiledShader>& original,
                                        const std::shared_ptr<const CompiledShader>& port);

/// Draws the original at the moments that `captured` has.
[[nodiscard]] Observation runBeside(const Trial& trial, const std::shared_ptr<const CompiledShader>& original,
                                    const Film& captured);

/// Both must have a Sound pass.
[[nodiscard]] std::optional<FirstDifference> firstDifferenceInSound(
    const std::shared_ptr<const CompiledShader>& original, const std::shared_ptr<const CompiledShader>& port,
    const FrameInput& input);

}  // namespace mainimage::compare
