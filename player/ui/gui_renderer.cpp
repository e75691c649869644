#include "player/ui/gui_renderer.h"

#include <array>

#include <cstddef>
#include <cstdint>

namespace mainimage {
namespace {

constexpr const char* kGuiVertexShader = R"(layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 color;
uniform vec2 size;
out vec2 at;
out vec4 tint;
void main() {
  at = texel;
  tint = color;
  gl_Position = vec4((position / size * 2. - 1.) * vec2(1, -1), 0, 1);
}
)";

constexpr const char* kGuiFragmentShader = R"(precision highp float;
uniform sampler2D image;
in vec2 at;
in vec4 tint;
out vec4 result;
void main() { result = tint * texture(image, at); }
)";

void attachSource(GLuint program, GLenum type, const char* version, const char* body) {
  const gl::Object<gl::Kind::Shader> shader(glCreateShader(type));
  const std::array pieces = {version, body};
  glShaderSource(shader.id(), pieces.size(), pieces.data(), nullptr);
  glCompileShader(shader.id());
  glAttachShader(program, shader.id());
}

void describeAttribute(GLuint location, GLint count, GLenum type, std::size_t offset) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, sizeof(ImDrawVert),
                        reinterpret_cast<void*>(offset));
}

/// OpenGL ES 3.0 cannot draw from a base vertex, so the attributes start there instead.
void describeVertices(std::size_t first) {
  const std::size_t start = first * sizeof(ImDrawVert);
  describeAttribute(0, 2, GL_FLOAT, start + offsetof(ImDrawVert, pos));
  describeAttribute(1, 2, GL_FLOAT, start + offsetof(ImDrawVert, uv));
  describeAttribute(2, 4, GL_UNSIGNED_BYTE, start + offsetof(ImDrawVert, col));
}

}  // namespace

ImTextureID guiIdOf(const gl::Texture& texture) {
  // The id is a pointer up to Dear ImGui 1.91.3 and an integer after that, and this cast suits both.
  return ImTextureID(reinterpret_cast<std::uintptr_t>(&texture));
}

GuiRenderer::GuiRenderer(const gl::Device& device) : canvas_(device) {
  const char* version = device.glsl.api == GlApi::Es ? "#version 300 es\n" : "#version 330 core\n";
  attachSource(program_.id(), GL_VERTEX_SHADER, version, kGuiVertexShader);
  attachSource(program_.id(), GL_FRAGMENT_SHADER, version, kGuiFragmentShader);
  glLinkProgram(program_.id());
  glUseProgram(program_.id());
  glBindVertexArray(vertexArray_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
  gl::checkErrors("preparing the overlay");
}

void GuiRenderer::draw(const ImDrawData& data, Size pixels) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glViewport(0, 0, pixels.width, pixels.height);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glUseProgram(program_.id());
  glUniform2f(glGetUniformLocation(program_.id(), "size"), data.DisplaySize.x, data.DisplaySize.y);
  glBindVertexArray(vertexArray_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
  const auto toPixels = [scale = data.FramebufferScale.x](float units) {
    return static_cast<GLint>(units * scale);
  };
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                 GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& clip = command.ClipRect;
      if (command.ElemCount == 0 || clip.z <= clip.x || clip.w <= clip.y) continue;
      glScissor(toPixels(clip.x), pixels.height - toPixels(clip.w), toPixels(clip.z - clip.x),
                toPixels(clip.w - clip.y));
      canvas_.bind(0, *reinterpret_cast<const gl::Texture*>(command.GetTexID()), {Filter::Linear});
      describeVertices(command.VtxOffset);
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                     sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                     reinterpret_cast<void*>(command.IdxOffset * sizeof(ImDrawIdx)));
    }
  }
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
}

}  // namespace mainimage
