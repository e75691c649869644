#pragma once

#include <memory>
#include <span>

#include "runtime/gl/canvas.h"
#include "runtime/input/frame_input.h"
#include "runtime/media/audio/samples.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/input_textures.h"
#include "runtime/render/loop_monitor.h"

namespace mainimage {

/// Runs a shader's mainSound for any range of samples. Like Shadertoy, it computes them in blocks of 512x512,
/// so a sample does not depend on the range that it was requested in. The object belongs to one thread, and
/// to the GL context that is current when it is created.
class SoundPass {
 public:
  /// The shader must have a Sound pass.
  explicit SoundPass(std::shared_ptr<const CompiledShader> shader);

  /// Fills `samples` with clipped values, starting at sample `first`. Samples are silent before 0, and from
  /// where mainSound's `samp` argument would overflow. Only the date and the uniforms of `input` are used.
  void render(std::int64_t first, std::span<StereoSample> samples, const FrameInput& input);

  /// See LoopMonitor::take.
  [[nodiscard]] std::optional<LoopOverrun> takeLoopOverrun() { return loops_.take(*shader_); }

 private:
  void prepare(const FrameInput& input);
  void renderWithinBlock(std::int64_t first, std::span<StereoSample> samples);

  std::shared_ptr<const CompiledShader> shader_;
  std::size_t pass_;
  gl::Canvas canvas_;
  InputTextures inputTextures_;
  LoopMonitor loops_;
  gl::Texture block_;
};

}  // namespace mainimage
