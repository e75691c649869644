#pragma once

#include <optional>

#include "runtime/export/job.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/render/offline_media.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// Draws a shader at the times of a job's input, with its media, after running its feedback up to them.
/// Throws SystemError if the driver cuts loops short.
class FrameDrawer {
 public:
  /// The job must outlive this. See Renderer for `tileSize`.
  FrameDrawer(std::shared_ptr<const CompiledShader> shader, const Job& job,
              std::optional<Size> tileSize = {});

  /// Frames must not go backwards if the shader has feedback or live media. Feedback advances once for each
  /// frame, so that drawing the times in between does not speed up a simulation.
  const gl::Texture& draw(Subframe at, Tile tile = {});
  /// Runs only the feedback, for all frames up to and including `frame` that have not run yet.
  void advanceThrough(std::int64_t frame);

  [[nodiscard]] gl::Canvas& canvas() { return renderer_.canvas(); }
  [[nodiscard]] const PassPlan& plan() const { return renderer_.shader().plan; }
  [[nodiscard]] const Diagnostics& warnings() const { return loopCheck_.warnings; }

 private:
  void drawPasses(const FrameInput& input, Passes passes);
  /// Returns the renderer's image at the job's drawn size.
  const gl::Texture& stretchedImage();

  Renderer renderer_;
  const Job& job_;
  std::int64_t earliestFrame_;  // This is frame 0 of `media_`.
  std::int64_t latestFrame_;
  OfflineMedia media_;
  std::optional<Subframe> drawn_;
  LiveInputs live_;  // These belong to the frame of `drawn_`.
  std::optional<gl::Texture> stretched_;
  LoopLimitCheck loopCheck_;
};

}  // namespace mainimage
