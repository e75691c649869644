#pragma once

#include <cstdint>
#include <optional>

#include "runtime/gl/canvas.h"

namespace mainimage {

/// What one pass draws into, from frame to frame. Textures are made, blank, only when first needed.
class RenderTarget {
 public:
  using Color = std::array<float, 4>;

  /// Keeps what fits of the contents.
  void reshape(const gl::Canvas& canvas, const gl::TextureLayout& layout, Color blank);
  void clear();

  /// The newest contents.
  const gl::Texture& front(const gl::Canvas& canvas);
  /// The contents before those, for a pass that alternates; see Step.
  const gl::Texture& back(const gl::Canvas& canvas);
  /// Call after drawing. With `alternated` the back becomes the front.
  void finishDrawing(bool alternated);

  [[nodiscard]] const gl::TextureLayout& layout() const { return layout_; }
  /// Changes whenever the front may have.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  const gl::Texture& made(const gl::Canvas& canvas, std::optional<gl::Texture>& texture) const;

  gl::TextureLayout layout_;
  Color blank_{};
  std::optional<gl::Texture> front_;
  std::optional<gl::Texture> back_;
  std::uint64_t version_ = 0;
};

}  // namespace mainimage
