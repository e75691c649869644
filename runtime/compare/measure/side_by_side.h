#pragma once

#include <functional>
#include <span>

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

constexpr int kSampledTileSide = 8;

/// The exploration's additions to a run.
struct Probing {
  /// If this is not 0, only one tile in each cell of this size is drawn of the image, and the rest is black.
  /// The Image passes must have no feedback.
  int cellSize = 0;
  /// This is called after each pass of either side, with the index of the frame.
  std::function<void(Renderer&, const Step&, std::size_t)> afterPass;
  /// For a side with a script, this is also called after each draw call, with the indices of the frame and
  /// the pass.
  std::function<void(Renderer&, std::size_t, std::size_t, const Redraw&)> afterScriptCall;
};

/// Runs both shaders frame by frame. Their buffers are compared too if both have the same set of buffers.
[[nodiscard]] Observation runSideBySide(const Scenario& scenario,
                                        const std::shared_ptr<const CompiledShader>& original,
                                        const std::shared_ptr<const CompiledShader>& port,
                                        const Probing& probing = {});

/// Draws the original at each frame that `captured` has an image for.
[[nodiscard]] Observation runAgainstCapture(const Scenario& scenario,
                                            const std::shared_ptr<const CompiledShader>& original,
                                            const FrameSet& captured);

/// Shadertoy plays this much of a Sound pass.
constexpr double kSoundSeconds = 180;

struct SampleRange {
  std::int64_t first = 0;
  std::int64_t count = kSampleRate / 4;
};

/// These are enough for a quick check.
constexpr auto kOpeningStretches =
    std::to_array<SampleRange>({{0}, {57'330}, {326'340}, {842'310}, {2'720'970}});

/// Both shaders must have a Sound pass.
[[nodiscard]] std::optional<FirstDifference> firstDifferenceInSound(
    const std::shared_ptr<const CompiledShader>& original, const std::shared_ptr<const CompiledShader>& port,
    const FrameInput& input, std::span<const SampleRange> ranges = kOpeningStretches);

}  // namespace mainimage::compare
