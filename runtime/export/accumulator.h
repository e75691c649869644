#pragma once

#include <array>
#include <optional>

#include "runtime/export/frame_drawer.h"

namespace mainimage {

/// Draws the frames of a job, and averages the samples of supersampling, motion blur and a cross-fade.
class Accumulator {
 public:
  struct Options {
    bool isLinear = false;         // The shader's values are linear light, and not sRGB from 0 to 1.
    std::optional<Size> tileSize;  // Like all sizes and positions here, it is in pixels of the output.
  };

  /// The job must outlive this. `compiling` is what the shader was compiled with.
  Accumulator(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& compiling,
              const Job& job, Options options);

  /// Frames must come in order. If the plan has feedback, each must pass through draw() or skip().
  const gl::Texture& draw(std::int64_t frame, Tile tile = {});
  void skip(std::int64_t frame);

  [[nodiscard]] gl::Canvas& canvas() { return drawer_.canvas(); }
  [[nodiscard]] const Diagnostics& warnings() const { return drawer_.warnings(); }

 private:
  struct Averaging {
    gl::FullscreenProgram add;
    gl::FullscreenProgram finish;
    std::array<gl::Texture, 2> sums;
    gl::Texture result;
    bool isEmpty = true;
  };

  void addSamples(FrameDrawer& drawer, std::int64_t frame, Tile tile, double weight);

  const Job& job_;
  FrameDrawer drawer_;
  std::optional<FrameDrawer> afterEnd_;  // This draws the frames that a cross-fade fades out.
  std::optional<Averaging> averaging_;
};

}  // namespace mainimage
