#pragma once

#include <vector>

#include "runtime/export/frame_sink.h"
#include "runtime/gl/canvas.h"

namespace mainimage {

/// Turns a picture into a sink's layout on the GPU, so that the CPU only passes bytes on.
class FramePacker {
 public:
  FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout, Size size);

  /// The textures to read back, one after another.
  std::vector<const gl::Texture*> pack(gl::Canvas& canvas, const gl::Texture& picture) const;
  [[nodiscard]] std::size_t packedBytes() const;

  /// The frame within what was read back. Any thread may call this.
  [[nodiscard]] Frame frameIn(const std::uint8_t* bytes, std::int64_t number) const;

 private:
  struct Plane {
    int rowBytes;
    Filter filter;
    gl::FullscreenProgram program;
    gl::Texture texture;  // From the top row, with four bytes to a texel.
  };

  Size size_;
  std::vector<Plane> planes_;  // None for RGBA.
};

}  // namespace mainimage
