#pragma once

#include <memory>
#include <span>

#include "runtime/gl/canvas.h"
#include "runtime/input/frame_input.h"
#include "runtime/media/audio/samples.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/input_textures.h"

namespace mainimage {

/// Runs a shader's mainSound for any stretch of time. Each sample is computed as in the site's blocks
/// of 512x512, so it does not depend on the stretch that it was asked for in.
/// It belongs to the context that is current when it is made, and to one thread.
class SoundPass {
 public:
  /// The shader must have a Sound pass.
  explicit SoundPass(std::shared_ptr<const CompiledShader> shader);

  /// Levels are clipped. There is silence before 0, and from where `samp` would overflow.
  /// Only the date and the uniforms of `input` count.
  void render(std::int64_t first, std::span<StereoSample> samples, const FrameInput& input);

 private:
  void prepare(const FrameInput& input);
  void renderWithinBlock(std::int64_t first, std::span<StereoSample> samples);
  [[nodiscard]] std::vector<float> computeRows(int first, int count) const;

  std::shared_ptr<const CompiledShader> shader_;
  std::size_t pass_;
  gl::Canvas canvas_;
  InputTextures inputTextures_;
  gl::Texture block_;
  gl::Object<gl::Kind::Framebuffer> framebuffer_;
  gl::Object<gl::Kind::VertexArray> noVertices_;
};

}  // namespace mainimage
