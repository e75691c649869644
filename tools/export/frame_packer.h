#pragma once

#include <optional>
#include <vector>

#include "runtime/gl/canvas.h"
#include "tools/export/frame_sink.h"

namespace mainimage {

/// Turns a picture into a sink's layout on the GPU, so that the CPU only passes bytes on.
class FramePacker {
 public:
  FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout, Size size);

  /// The texture to read back, which has packedSize().
  const gl::Texture& pack(gl::Canvas& canvas, const gl::Texture& picture) const;
  [[nodiscard]] Size packedSize() const { return packed_ ? packed_->size() : size_; }

  /// The frame within what was read back. Any thread may call this.
  [[nodiscard]] Frame frameIn(const std::uint8_t* bytes, std::int64_t number) const;

 private:
  Size size_;
  std::vector<Size> planes_;
  std::optional<gl::ScreenProgram> program_;
  std::optional<gl::Texture> packed_;
};

}  // namespace mainimage
