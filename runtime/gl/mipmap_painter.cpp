#include "runtime/gl/mipmap_painter.h"

#include <fmt/format.h>

#include <utility>

namespace mainimage::gl {
namespace {

// The quad, its interpolated coordinates and the linear filter are those of Mesa's own mipmaps, so that the
// results are rounded alike.
constexpr const char* kQuadCorners = R"(noperspective out vec2 mi_place;
void main() {
  mi_place = vec2(gl_VertexID == 1 || gl_VertexID == 2, gl_VertexID >= 2);
  gl_Position = vec4(2. * mi_place - 1., 0, 1);
}
)";

constexpr const char* kHalve = R"(noperspective in vec2 mi_place;
uniform {} mi_larger;
uniform float mi_depth;
vec4 mi_shade(vec4 fragCoord) {{ return texture(mi_larger, {}); }}
)";

}  // namespace

MipmapPainter::MipmapPainter(Device device) : device_(std::move(device)) {
  glSamplerParameteri(sampler_.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glSamplerParameteri(sampler_.id(), axis, GL_CLAMP_TO_EDGE);
}

void MipmapPainter::paint(const Texture& texture) {
  const TextureLayout& layout = texture.layout();
  const FullscreenProgram& program = programFor(layout);
  program.use();
  glBindSampler(0, sampler_.id());
  glBindVertexArray(noVertices_.id());
  for (int level = 1; level < layout.levelCount(); ++level) {
    glViewport(0, 0, layout.sizeOf(level).width, layout.sizeOf(level).height);
    for (int face = 0; face < layout.faceCount(); ++face) {
      const Texture larger = texture.viewOf(face, level - 1);
      larger.bind(0);
      for (int layer = 0; layer < layout.depthOf(level); ++layer) {
        program.set("mi_depth", {(layer + .5) / layout.depthOf(level)});
        framebuffer_.drawTo(texture, face + layer, level);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
      }
    }
    waitForImageStores();
  }
}

const FullscreenProgram& MipmapPainter::programFor(const TextureLayout& layout) {
  const bool isVolume = layout.type == SamplerType::Volume;
  const std::pair key(isVolume, layout.format);
  if (!programs_.contains(key)) {
    const std::string body = isVolume ? fmt::format(kHalve, "sampler3D", "vec3(mi_place, mi_depth)")
                                      : fmt::format(kHalve, "sampler2D", "mi_place");
    programs_.emplace(key, buildInternalProgram(device_, {}, body, {.format = layout.format}, kQuadCorners));
  }
  return programs_.at(key);
}

}  // namespace mainimage::gl
