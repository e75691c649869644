#pragma once

#include <vector>

#include "runtime/export/output_format.h"
#include "runtime/gl/canvas.h"

namespace mainimage {

/// Converts an image to a sink's layout on the GPU, so that the CPU only passes bytes on.
class FramePacker {
 public:
  FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout, Size size);

  /// Returns the textures to read back, in order.
  std::vector<const gl::Texture*> pack(gl::Canvas& canvas, const gl::Texture& image) const;
  [[nodiscard]] std::size_t packedBytes() const;

  /// Returns a view of the frame in the bytes that were read back. Any thread may call this.
  [[nodiscard]] Frame frameIn(const std::uint8_t* bytes, std::int64_t number) const;

 private:
  struct Plane {
    int rowBytes;
    Filter filter;
    gl::FullscreenProgram program;
    gl::Texture texture;  // It starts at the top row, and packs four bytes into a texel.
  };

  gl::TextureLayout image_;
  std::vector<Plane> planes_;  // RGBA has no planes.
};

}  // namespace mainimage
