#pragma once

#include "runtime/gl/texture.h"

namespace mainimage::gl {

/// A framebuffer without attachments, for fragment shaders that write to image unit 0. It needs OpenGL 4.3.
class ImageFramebuffer {
 public:
  /// Makes the next draws write to that face, or layer of a volume. Call waitForImageStores() after them.
  void drawTo(const Texture& texture, int face, int level = 0) const {
    const auto [width, height] = texture.layout().sizeOf(level);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, object_.id());
    glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, width);
    glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, height);
    texture.bindAsImage(face, level);
  }

 private:
  Object<Kind::Framebuffer> object_;
};

/// Makes later commands see what shaders have written to images.
inline void waitForImageStores() {
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                  GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

}  // namespace mainimage::gl
