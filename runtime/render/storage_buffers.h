#pragma once

#include "runtime/gl/object.h"
#include "runtime/gl/size.h"

namespace mainimage {

/// Holds the images that compat/glsl/emit/storage_images.h describes.
class StorageBuffers {
 public:
  /// Throws InputError if the driver's buffers cannot hold images of that size.
  explicit StorageBuffers(Size size);

  /// Makes the current images the previous ones, and clears the new current ones.
  void startFrame();
  void bind() const;

 private:
  GLsizeiptr bytes_;
  gl::Object<gl::Kind::Buffer> current_;
  gl::Object<gl::Kind::Buffer> previous_;
  gl::Object<gl::Kind::Buffer> zeros_;  // OpenGL ES can clear a buffer only by copying.
};

}  // namespace mainimage
