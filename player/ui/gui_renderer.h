#pragma once

#include <imgui.h>

#include "runtime/gl/canvas.h"

namespace mainimage {

/// Returns Dear ImGui's id for a texture, which must live until the frame has been drawn.
[[nodiscard]] ImTextureID guiIdOf(const gl::Texture& texture);

/// Draws Dear ImGui's triangles into the window. Its stock back end is built for either core or ES,
/// and we learn only at run time which we have.
class GuiRenderer {
 public:
  explicit GuiRenderer(const gl::Device& device);

  void draw(const ImDrawData& data, Size pixels);

 private:
  gl::Canvas canvas_;
  gl::Object<gl::Kind::Program> program_;
  gl::Object<gl::Kind::VertexArray> vertexArray_;
  gl::Object<gl::Kind::Buffer> vertices_;
  gl::Object<gl::Kind::Buffer> indices_;
};

}  // namespace mainimage
