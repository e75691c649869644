#pragma once

#include <map>

#include "runtime/api/scoped_gl_state.h"
#include "runtime/gl/canvas.h"

namespace mainimage {

/// Copies an image, unchanged, into the first draw buffer of the host's framebuffer.
/// It belongs to the context that made it.
class Presenter {
 public:
  Presenter(gl::Device device, DiskCache cache) : device_(std::move(device)), cache_(std::move(cache)) {}

  void present(gl::Canvas& canvas, const gl::Texture& image, const HostTarget& target);

 private:
  const gl::FullscreenProgram& copyProgram(bool decodes);

  gl::Device device_;
  DiskCache cache_;
  gl::Object<gl::Kind::VertexArray> noVertices_;
  std::map<bool, gl::FullscreenProgram> programs_;  // The key says whether the program decodes sRGB.
};

}  // namespace mainimage
