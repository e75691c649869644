// A host of the library, which sets all the GL state that it can and then looks at all of it.
#pragma once

#include <mainimage/mainimage.h>

#include <map>

#include "tests/support/drawing.h"

namespace mainimage::test {

[[nodiscard]] GlLoader hostLoader();

/// A framebuffer of the host's, filled with red, which stays bound for drawing with a viewport all over it.
class HostFramebuffer {
 public:
  explicit HostFramebuffer(Size size, GLenum format = GL_RGBA8, int samples = 0);
  ~HostFramebuffer();
  HostFramebuffer(const HostFramebuffer&) = delete;
  HostFramebuffer& operator=(const HostFramebuffer&) = delete;

  /// Bottom row first. It changes the state that reading needs.
  [[nodiscard]] Image image(int drawBuffer = 0) const;

 private:
  Size size_;
  GLenum format_;
  gl::Object<gl::Kind::Framebuffer> framebuffer_;
  std::array<GLuint, 3> renderbuffers_{};  // Two for colour, and one for depth and stencil.
};

/// Sets everything that could spoil a drawing, but for the draw framebuffer and the first viewport.
class HostileState {
 public:
  explicit HostileState(const gl::Device& device);

 private:
  gl::Object<gl::Kind::Buffer> pixels_;
  gl::Object<gl::Kind::Sampler> sampler_;
  gl::Object<gl::Kind::VertexArray> vertices_;
  gl::Object<gl::Kind::Framebuffer> reading_;
  std::vector<gl::Texture> textures_;
  gl::FullscreenProgram program_;
};

/// All that glGet answers to, found by asking for every number that could be a name.
[[nodiscard]] std::map<std::string, std::vector<double>> wholeGlState();

}  // namespace mainimage::test
