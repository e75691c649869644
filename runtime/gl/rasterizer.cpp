#include "runtime/gl/rasterizer.h"

#include <array>
#include <cstdlib>

namespace mainimage::gl {
namespace {

struct BlendState {
  GLenum source;
  GLenum destination;
  GLenum equation = GL_FUNC_ADD;  // Alpha is always added.
};

BlendState blendStateOf(Blending blending) {
  switch (blending) {
    case Blending::Over: return {GL_ONE, GL_ONE_MINUS_SRC_ALPHA};
    case Blending::Replace: break;
    case Blending::Add: return {GL_ONE, GL_ONE};
    case Blending::Multiply: return {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA};
    case Blending::Screen: return {GL_ONE, GL_ONE_MINUS_SRC_COLOR};
    case Blending::Exclusion: return {GL_ONE_MINUS_DST_COLOR, GL_ONE_MINUS_SRC_COLOR};
    case Blending::Subtract: return {GL_ONE, GL_ONE, GL_FUNC_REVERSE_SUBTRACT};
    case Blending::Erase: return {GL_ZERO, GL_ONE_MINUS_SRC_ALPHA};
    case Blending::Min: return {GL_ONE, GL_ONE, GL_MIN};
    case Blending::Max: return {GL_ONE, GL_ONE, GL_MAX};
    case Blending::StraightOver: return {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
    case Blending::StraightAdd: return {GL_SRC_ALPHA, GL_ONE};
  }
  return {GL_ONE, GL_ZERO};
}

void startBlending(Blending blending) {
  const auto [source, destination, equation] = blendStateOf(blending);
  glEnable(GL_BLEND);
  glBlendEquationSeparate(equation, GL_FUNC_ADD);
  if (blending == Blending::Exclusion || blending == Blending::StraightAdd)
    return glBlendFuncSeparate(source, destination, GL_ONE, GL_ONE);
  if (blending == Blending::Subtract || blending == Blending::StraightOver)
    return glBlendFuncSeparate(source, destination, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glBlendFunc(source, destination);
}

}  // namespace

DepthBuffer::DepthBuffer(Size size) {
  glBindTexture(GL_TEXTURE_2D, id());
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT24, size.width, size.height);
  glBindTexture(GL_TEXTURE_2D, 0);
  checkErrors("creating a depth buffer");
}

Rasterizer::Rasterizer() {
  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
  GLuint location = 0;
  std::size_t offset = 0;
  for (const int components : {3, 2, 3}) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location++, components, GL_FLOAT, GL_FALSE, kVertexComponents * sizeof(float),
                          reinterpret_cast<const void*>(offset));
    offset += components * sizeof(float);
  }
}

void Rasterizer::select(const Texture& color, const DepthBuffer* depth) {
  size_ = color.size();
  hasDepth_ = depth != nullptr;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawing_.id());
  color.attach(GL_DRAW_FRAMEBUFFER, 0);
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, hasDepth_ ? depth->id() : 0,
                         0);
  disableFixedFunctionState();
  glViewport(0, 0, size_.width, size_.height);
}

void Rasterizer::clearColor(std::array<float, 4> color) const {
  glClearBufferfv(GL_COLOR, 0, color.data());
}

void Rasterizer::clearDepth() const {
  constexpr float kFarthest = 1;
  if (!hasDepth_) return;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &kFarthest);
}

void Rasterizer::makeOpaque() const {
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
  clearColor({0, 0, 0, 1});
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Rasterizer::copy(const Texture& from, int left, int bottom, Size size) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, reading_.id());
  from.attach(GL_READ_FRAMEBUFFER, 0);
  const bool isSameSize = from.size() == Size{size.width, std::abs(size.height)};
  glBlitFramebuffer(0, 0, from.size().width, from.size().height, left, bottom, left + size.width,
                    bottom + size.height, GL_COLOR_BUFFER_BIT,
                    isSameSize || from.layout().format == PixelFormat::Rgba32F ? GL_NEAREST : GL_LINEAR);
}

void Rasterizer::draw(std::span<const float> triangles, Blending blending, DepthAndCulling settings,
                      const std::vector<Tiles>& regions) const {
  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(triangles.size_bytes()), triangles.data(),
               GL_STREAM_DRAW);
  if (blending != Blending::Replace) startBlending(blending);
  if (hasDepth_ && settings.testsDepth) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(settings.writesDepth ? GL_TRUE : GL_FALSE);
  }
  GLint frontFace = GL_CCW;
  GLint culledFace = GL_BACK;
  glGetIntegerv(GL_FRONT_FACE, &frontFace);  // The library's host may have its own.
  glGetIntegerv(GL_CULL_FACE_MODE, &culledFace);
  glFrontFace(settings.isClockwise ? GL_CW : GL_CCW);
  glCullFace(GL_BACK);
  if (settings.cullsBack) glEnable(GL_CULL_FACE);
  glEnable(GL_SCISSOR_TEST);
  for (const Tiles& tiles : regions) {
    tiles.forEach(size_, [&](int left, int bottom, Size size) {
      glScissor(left, bottom, size.width, size.height);
      glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(triangles.size() / kVertexComponents));
    });
  }
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  glFrontFace(frontFace);
  glCullFace(culledFace);
  disableFixedFunctionState();
}

}  // namespace mainimage::gl
