#pragma once

#include "runtime/compare/measure/comparison.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// What running a trial shows, before anything is made of it.
struct Observation {
  FrameSet original;  // Key moments, and those at which a difference begins or grows.
  FrameSet port;
  std::vector<std::string> passes;
  std::vector<FrameError> errors;
  std::optional<FirstDifference> first;
  int firstTarget = kImageTarget;  // The pass of `first`.
  TargetSet wrongBuffers;
  bool hasWrongAlpha = false;

  /// Takes in both pictures of a moment.
  void add(const Scenario& scenario, std::size_t moment, Image originalPicture, Image portPicture);

 private:
  double worstKept_ = 0;
};

/// Runs both in step. Buffers are compared too, if both sides have the same ones.
[[nodiscard]] Observation runSideBySide(const Scenario& scenario,
                                        const std::shared_ptr<const CompiledShader>& original,
                                        const std::shared_ptr<const CompiledShader>& port);

/// Draws the original at the moments that `captured` has.
[[nodiscard]] Observation runBeside(const Scenario& scenario,
                                    const std::shared_ptr<const CompiledShader>& original,
                                    const FrameSet& captured);

/// Both must have a Sound pass.
[[nodiscard]] std::optional<FirstDifference> firstDifferenceInSound(
    const std::shared_ptr<const CompiledShader>& original, const std::shared_ptr<const CompiledShader>& port,
    const FrameInput& input);

}  // namespace mainimage::compare
