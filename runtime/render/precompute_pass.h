#pragma once

#include <vector>

#include "runtime/gl/canvas.h"
#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/texture.h"

namespace mainimage {

/// Does the work of a pass that is the same for all pixels; see glsl::precomputeUniformWork. The driver does
/// it, in a small program of the same stage, so each value has the bits that a pixel would have computed.
class PrecomputePass {
 public:
  /// Returns the uniforms of a pass's program that need a precomputed value. The driver has dropped the rest.
  [[nodiscard]] static std::vector<gl::ActiveUniform> outputsFor(const gl::FullscreenProgram& consumer);

  /// `consumer` is the finished program of `pass`, and has at least one such uniform. Throws ShaderError.
  PrecomputePass(const gl::Device& device, const DiskCache& cache, TranslatedPass pass,
                 const gl::FullscreenProgram& consumer);

  [[nodiscard]] const gl::FullscreenProgram& program() const { return program_; }

  /// Computes the values and gives them to `consumer`. program() must be in use, with the uniforms and
  /// textures of the pass.
  void run(const gl::Canvas& canvas, const gl::FullscreenProgram& consumer) const;

 private:
  std::vector<gl::ActiveUniform> outputs_;
  gl::FullscreenProgram program_;
  gl::Texture values_;  // It has a pixel for each element of each output, in order.
};

}  // namespace mainimage
