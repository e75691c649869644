#pragma once

#include <span>
#include <vector>

#include "compat/model/script.h"
#include "runtime/gl/canvas.h"

namespace mainimage::gl {

class DepthBuffer {
 public:
  /// Its contents are undefined at first. This changes the binding of the active texture unit.
  explicit DepthBuffer(Size size);

  [[nodiscard]] GLuint id() const { return texture_.id(); }

 private:
  Object<Kind::Texture> texture_;
};

/// Draws triangles with blending and a depth test. Like a Canvas, it belongs to the context that made it.
class Rasterizer {
 public:
  Rasterizer();

  /// Chooses what the other functions draw into. Without `depth` there is no depth test.
  void select(const Texture& color, const DepthBuffer* depth);

  void clearColor(std::array<float, 4> color) const;
  void clearDepth() const;
  void makeOpaque() const;
  /// Stretches all of `from` over a rectangle. A negative height flips it.
  void copy(const Texture& from, int left, int bottom, Size size) const;

  /// Draws with the program that is in use, in `regions`. See kVertexComponents.
  void draw(std::span<const float> triangles, Blending blending, DepthAndCulling settings = {},
            const std::vector<Tiles>& regions = {Tiles()}) const;

 private:
  Object<Kind::Framebuffer> drawing_;
  Object<Kind::Framebuffer> reading_;
  Object<Kind::VertexArray> layout_;
  Object<Kind::Buffer> vertices_;
  Size size_;
  bool hasDepth_ = false;
};

}  // namespace mainimage::gl
