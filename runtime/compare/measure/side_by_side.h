#pragma once

#include "runtime/compare/measure/comparison.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// The measurements from running a scenario, before any diagnosis has set the verdict.
struct Observation {
  Comparison measured;  // Only the passes, the frame errors and the first difference are set.
  FrameSet original;    // This holds the key frames, and the frames in which a difference begins or grows.
  FrameSet port;
  int firstTarget = kImageTarget;  // This is the render target of `firstDifference`.
  TargetSet wrongBuffers;
  bool hasWrongAlpha = false;

  /// Measures one frame of the scenario, and keeps its images if they are needed.
  void add(const Scenario& scenario, std::size_t index, Image originalImage, Image portImage);

 private:
  double worstKept_ = 0;
};

/// Runs both shaders frame by frame. Their buffers are compared too if both have the same set of buffers.
[[nodiscard]] Observation runSideBySide(const Scenario& scenario,
                                        const std::shared_ptr<const CompiledShader>& original,
                                        const std::shared_ptr<const CompiledShader>& port);

/// Draws the original at each frame that `captured` has an image for.
[[nodiscard]] Observation runAgainstCapture(const Scenario& scenario,
                                            const std::shared_ptr<const CompiledShader>& original,
                                            const FrameSet& captured);

/// Both shaders must have a Sound pass.
[[nodiscard]] std::optional<FirstDifference> firstDifferenceInSound(
    const std::shared_ptr<const CompiledShader>& original, const std::shared_ptr<const CompiledShader>& port,
    const FrameInput& input);

}  // namespace mainimage::compare
