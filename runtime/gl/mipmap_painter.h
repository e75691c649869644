#pragma once

#include <map>

#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/image_framebuffer.h"

namespace mainimage::gl {

/// Generates mipmaps on a driver without colour outputs, where glGenerateMipmap would crash. It needs OpenGL
/// 4.3, and cannot write sRGB.
class MipmapPainter {
 public:
  explicit MipmapPainter(Device device);

  /// Changes the program in use, the framebuffer, and the bindings of texture unit 0 and image unit 0.
  void paint(const Texture& texture);

 private:
  const FullscreenProgram& programFor(const TextureLayout& layout);

  Device device_;
  std::map<std::pair<bool, PixelFormat>, FullscreenProgram> programs_;  // The bool is true for a volume.
  ImageFramebuffer framebuffer_;
  Object<Kind::Sampler> sampler_;
  Object<Kind::VertexArray> noVertices_;
};

}  // namespace mainimage::gl
