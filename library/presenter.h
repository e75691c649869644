#pragma once

#include "library/borrowed_context.h"
#include "runtime/gl/canvas.h"

namespace mainimage {

/// Copies a picture into the host's framebuffer. It draws, since a blit cannot write to one with several
/// samples. It belongs to the context that made it.
class Presenter {
 public:
  Presenter(const gl::Device& device, const DiskCache& cache);

  void present(gl::Canvas& canvas, const gl::Texture& picture, const HostTarget& target) const;

 private:
  bool isEs_;
  gl::ScreenProgram program_;
  gl::Object<gl::Kind::VertexArray> noVertices_;
};

}  // namespace mainimage
