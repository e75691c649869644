#pragma once

#include <array>
#include <optional>

#include "runtime/export/job.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/render/offline_media.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// Draws the frames of a job, and averages the samples of supersampling and motion blur.
class Accumulator {
 public:
  /// The renderer must have the job's drawn size, and outlive this.
  Accumulator(Renderer& renderer, const Job& job, Stage stage, const DiskCache& cache);

  /// Frames must come in order. If the plan has feedback, each must pass through draw() or skip().
  const gl::Texture& draw(std::int64_t frame);
  void skip(std::int64_t frame);

  [[nodiscard]] const Diagnostics& warnings() const { return loopCheck_.warnings; }

 private:
  struct Averaging {
    gl::FullscreenProgram add;
    gl::FullscreenProgram finish;
    std::array<gl::Texture, 2> sums;
    gl::Texture result;
  };

  /// Prepares the renderer for a frame, and returns that frame's input.
  FrameInput begin(std::int64_t frame, Passes passes);
  /// Throws SystemError if the driver cut loops short.
  void drawChecked(const FrameInput& input, Passes passes = Passes::All);
  /// Returns the renderer's image at the job's drawn size.
  const gl::Texture& stretchedImage();

  Renderer& renderer_;
  const Job& job_;
  std::int64_t earliestFrame_;  // This is frame 0 of `media_`.
  OfflineMedia media_;
  std::optional<gl::Texture> stretched_;
  std::optional<Averaging> averaging_;
  LoopLimitCheck loopCheck_;
};

}  // namespace mainimage
