#pragma once

#include <array>
#include <optional>

#include "runtime/renderer.h"
#include "tools/export/job.h"

namespace mainimage {

/// Draws the frames of a job, averaging over a pixel's area and the shutter's time where the job asks.
class Exposure {
 public:
  /// The renderer must have the job's drawn size, and outlive this.
  Exposure(Renderer& renderer, const Job& job, Stage stage, const DiskCache& cache);

  /// Frames must come in order from 0, each through draw() or skip().
  const gl::Texture& draw(std::int64_t frame);
  void skip(std::int64_t frame);

 private:
  struct Averaging {
    gl::ScreenProgram add;
    gl::ScreenProgram finish;
    std::array<gl::Texture, 2> sums;
    gl::Texture result;
  };

  Renderer& renderer_;
  const Job& job_;
  std::optional<Averaging> averaging_;
};

}  // namespace mainimage
