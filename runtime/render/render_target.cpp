#include "runtime/render/render_target.h"

namespace mainimage {

void RenderTarget::reshape(const gl::Canvas& canvas, const gl::TextureLayout& layout, Color clearColor) {
  clearColor_ = clearColor;
  if (layout == layout_) return;
  layout_ = layout;
  blank_.reset();
  ++version_;
  for (std::optional<gl::Texture>* texture : {&front_, &back_}) {
    if (const std::optional<gl::Texture> old = std::exchange(*texture, std::nullopt))
      canvas.copy(*old, ensureCreated(canvas, *texture));
  }
}

void RenderTarget::clear() {
  front_.reset();
  back_.reset();
  ++version_;
}

const gl::Texture& RenderTarget::front(const gl::Canvas& canvas) {
  return ensureCreated(canvas, front_);
}

const gl::Texture& RenderTarget::back(const gl::Canvas& canvas) {
  return ensureCreated(canvas, back_);
}

void RenderTarget::takeBackOf(RenderTarget& other) {
  if (!back_ && layout_ == other.layout_) std::swap(back_, other.back_);
}

void RenderTarget::finishDrawing(const gl::Canvas& canvas, bool swaps) {
  if (swaps) std::swap(front_, back_);
  canvas.updateMipmaps(*front_);
  ++version_;
}

const gl::Texture& RenderTarget::ensureCreated(const gl::Canvas& canvas,
                                               std::optional<gl::Texture>& texture) const {
  if (!texture) canvas.clear(texture.emplace(layout_), clearColor_);
  return *texture;
}

}  // namespace mainimage
