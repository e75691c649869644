#include "runtime/api/presenter.h"

#include <fmt/format.h>

namespace mainimage {
namespace {

constexpr const char* kCopy = R"(uniform sampler2D mi_image;
uniform vec2 mi_corner;
vec4 mi_shade(vec4 fragCoord) {
  vec4 color = texelFetch(mi_image, ivec2(fragCoord.xy - mi_corner), 0);
  vec3 linear = mix(color.rgb / 12.92, pow((color.rgb + .055) / 1.055, vec3(2.4)), step(.04045, color.rgb));
  return MI_DECODES ? vec4(linear, color.a) : color;
}
)";

/// Returns the bound framebuffer's draw buffers, up to the last that is in use, and at least one.
std::vector<GLenum> drawBuffers() {
  GLint count = 0;
  glGetIntegerv(GL_MAX_DRAW_BUFFERS, &count);
  std::vector<GLint> buffers(count);
  for (int i = 0; i < count; ++i) glGetIntegerv(GL_DRAW_BUFFER0 + i, &buffers[i]);
  while (buffers.size() > 1 && buffers.back() == GL_NONE) buffers.pop_back();
  return {buffers.begin(), buffers.end()};
}

bool isSrgb(GLenum attachment) {
  GLint type = GL_NONE;
  GLint encoding = GL_LINEAR;
  const auto ask = [&](GLenum name, GLint& answer) {
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &answer);
  };
  if (attachment != GL_NONE) ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, type);
  if (type != GL_NONE) ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, encoding);
  return encoding == GL_SRGB;
}

}  // namespace

void Presenter::present(gl::Canvas& canvas, const gl::Texture& image, const HostTarget& target) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw InputError("no-framebuffer", "The bound draw framebuffer is missing or incomplete.");
  const std::vector<GLenum> buffers = drawBuffers();
  // The image is already sRGB, and OpenGL ES always encodes writes to an sRGB buffer, so it is decoded first.
  const bool decodes = device_.glsl.api == GlApi::Es && isSrgb(buffers[0]);
  GLint isMultisampled = 0;
  glGetIntegerv(GL_SAMPLE_BUFFERS, &isMultisampled);
  // A blit is fastest, but it can neither decode sRGB nor write a multisampled buffer.
  const gl::FullscreenProgram* program = decodes || isMultisampled != 0 ? &copyProgram(decodes) : nullptr;

  if (buffers.size() > 1) glDrawBuffers(1, buffers.data());
  if (program == nullptr) {
    canvas.present(image, target.size, target.framebuffer, target.left, target.bottom);
  } else {
    canvas.bind(0, image);
    program->use();
    program->set("mi_corner", {1.0 * target.left, 1.0 * target.bottom});
    glViewport(target.left, target.bottom, target.size.width, target.size.height);
    glBindVertexArray(noVertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  if (buffers.size() > 1) glDrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
}

const gl::FullscreenProgram& Presenter::copyProgram(bool decodes) {
  if (!programs_.contains(decodes)) {
    const std::string body = fmt::format("#define MI_DECODES {}\n{}", decodes, kCopy);
    programs_.emplace(decodes, gl::buildInternalProgram(device_, cache_, body, {}));
  }
  return programs_.at(decodes);
}

}  // namespace mainimage
