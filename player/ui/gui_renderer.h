#pragma once

#include <imgui.h>

#include "runtime/gl/canvas.h"

namespace mainimage {

/// Returns Dear ImGui's id for a texture, which must live until the frame has been drawn.
[[nodiscard]] ImTextureID guiIdOf(const gl::Texture& texture);

/// Draws Dear ImGui's triangles into the window. Dear ImGui's own back end is compiled for either desktop
/// OpenGL or OpenGL ES, but the player chooses between them at run time.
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
