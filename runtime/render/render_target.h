#pragma once

#include <cstdint>
#include <optional>

#include "runtime/gl/canvas.h"

namespace mainimage {

/// The textures that one pass draws into. They are created and cleared when they are first needed.
class RenderTarget {
 public:
  using Color = std::array<float, 4>;

  /// Changes the size or format, and keeps the part of the contents that still fits.
  void reshape(const gl::Canvas& canvas, const gl::TextureLayout& layout, Color clearColor);
  void clear();

  /// Returns the newest contents.
  const gl::Texture& front(const gl::Canvas& canvas);
  /// Returns the second texture of a double-buffered pass; see Step.
  const gl::Texture& back(const gl::Canvas& canvas);
  /// Takes the back texture of `other` if it fits and this target has none.
  void takeBackOf(RenderTarget& other);
  /// Returns a texture of the same layout that is never drawn into.
  const gl::Texture& blank(const gl::Canvas& canvas) { return ensureCreated(canvas, blank_); }
  /// Call this after drawing. With `swaps`, the back texture becomes the front.
  void finishDrawing(const gl::Canvas& canvas, bool swaps);

  [[nodiscard]] const gl::TextureLayout& layout() const { return layout_; }
  /// The version changes whenever the front texture's contents may have changed.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  const gl::Texture& ensureCreated(const gl::Canvas& canvas, std::optional<gl::Texture>& texture) const;

  gl::TextureLayout layout_;
  Color clearColor_{};
  std::optional<gl::Texture> front_;
  std::optional<gl::Texture> back_;
  std::optional<gl::Texture> blank_;
  std::uint64_t version_ = 0;
};

}  // namespace mainimage
