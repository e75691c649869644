#include "runtime/gl/canvas.h"

#include <algorithm>
#include <cmath>

namespace mainimage::gl {
namespace {

GLint minFilterOf(Filter filter, MixedFilter mixed) {
  if (filter != Filter::Mipmap) return mixed.isMinNearest ? GL_NEAREST : GL_LINEAR;
  if (mixed.isMinNearest) return mixed.isMipNearest ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_LINEAR;
  return mixed.isMipNearest ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
}

void configure(GLuint object, const Sampler& sampler) {
  const bool isNearest = sampler.filter == Filter::Nearest;
  const MixedFilter mixed = sampler.mixed.value_or(MixedFilter{isNearest, isNearest});
  glSamplerParameteri(object, GL_TEXTURE_MAG_FILTER, mixed.isMagNearest ? GL_NEAREST : GL_LINEAR);
  glSamplerParameteri(object, GL_TEXTURE_MIN_FILTER, minFilterOf(sampler.filter, mixed));
  const GLint wrap = sampler.wrap == Wrap::Clamp    ? GL_CLAMP_TO_EDGE
                     : sampler.wrap == Wrap::Mirror ? GL_MIRRORED_REPEAT
                                                    : GL_REPEAT;
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glSamplerParameteri(object, axis, wrap);
}

GLuint groupsFor(int pixels) {
  return (pixels + kWorkGroupSide - 1) / kWorkGroupSide;
}

/// All tiles are one dispatch, which a GPU runs in parallel. The shader inserts the gaps between them.
void dispatch(const FullscreenProgram& program, const Tiles& tiles, Size bounds) {
  program.set("mi_tileOffsets",
              {1.0 * tiles.left, 1.0 * tiles.bottom, 1.0 * (tiles.spacing - tiles.size.width),
               1.0 * (tiles.spacing - tiles.size.height)});
  program.set("mi_tileBits", {1.0 * std::ilogb(tiles.size.width), 1.0 * std::ilogb(tiles.size.height)});
  const auto [width, height] = tiles.packedSize(bounds);
  glDispatchCompute(groupsFor(width), groupsFor(height), 1);
}

void drawTriangle(const std::vector<Tiles>& regions, Size bounds) {
  if (regions.front().size == Tiles().size) return glDrawArrays(GL_TRIANGLES, 0, 3);
  // Unlike a smaller viewport, a scissor does not change the triangle, so derivatives stay the same.
  glEnable(GL_SCISSOR_TEST);
  for (const Tiles& tiles : regions) {
    tiles.forEach(bounds, [](int left, int bottom, Size size) {
      glScissor(left, bottom, size.width, size.height);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    });
  }
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace

void disableFixedFunctionState() {
  for (const GLenum feature : {GL_BLEND, GL_CULL_FACE, GL_DITHER, GL_SCISSOR_TEST}) glDisable(feature);
}

void Tiles::forEach(Size bounds, const std::function<void(int, int, Size)>& visit) const {
  for (int y = bottom; y < bounds.height; y += spacing) {
    for (int x = left; x < bounds.width; x += spacing)
      visit(x, y, {std::min(size.width, bounds.width - x), std::min(size.height, bounds.height - y)});
  }
}

Size Tiles::packedSize(Size bounds) const {
  const auto pack = [&](int length, int side) {
    return length <= 0 ? 0 : length / spacing * side + std::min(length % spacing, side);
  };
  return {pack(bounds.width - left, size.width), pack(bounds.height - bottom, size.height)};
}

Canvas::Canvas(const Device& device) : isEs_(device.glsl.api == GlApi::Es) {
  if (device.glsl.hasColorOutputs) return;
  imageFramebuffer_.emplace();
  mipmapPainter_ = std::make_unique<MipmapPainter>(device);
}

void Canvas::bind(int unit, const Texture& texture, Sampler sampler) {
  const auto [entry, isNew] = samplers_.try_emplace(sampler);
  if (isNew) configure(entry->second.id(), sampler);
  texture.bind(unit);
  glBindSampler(unit, entry->second.id());
  if (!isEs_ && texture.layout().type == SamplerType::Cube) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

void Canvas::paint(const FullscreenProgram& program, const Texture& target, const std::vector<Tiles>& regions,
                   std::optional<Size> corner) const {
  const Size bounds = corner.value_or(target.size());
  if (program.stage() == Stage::Compute) {
    target.bindAsImage(regions.front().face);
    for (const Tiles& tiles : regions) dispatch(program, tiles, bounds);
    return waitForImageStores();
  }
  if (imageFramebuffer_) {
    imageFramebuffer_->drawTo(target, regions.front().face);
  } else {
    drawTo(target, regions.front().face);
  }
  glViewport(0, 0, bounds.width, bounds.height);
  glBindVertexArray(noVertices_.id());
  drawTriangle(regions, bounds);
  if (imageFramebuffer_) waitForImageStores();
}

void Canvas::updateMipmaps(const Texture& texture) const {
  if (mipmapPainter_ && texture.layout().hasMipmaps) return mipmapPainter_->paint(texture);
  texture.updateMipmaps();
}

void Canvas::clear(const Texture& texture, std::array<float, 4> color) const {
  for (int face = 0; face < texture.layout().faceCount(); ++face) {
    drawTo(texture, face);
    glClearBufferfv(GL_COLOR, 0, color.data());
  }
  updateMipmaps(texture);
}

void Canvas::copy(const Texture& from, const Texture& to) const {
  const int width = std::min(from.size().width, to.size().width);
  const int height = std::min(from.size().height, to.size().height);
  for (int face = 0; face < to.layout().faceCount(); ++face) {
    readFrom(from, face);
    drawTo(to, face);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  updateMipmaps(to);
}

void Canvas::present(const Texture& texture, Size size, GLuint framebuffer, int left, int bottom) const {
  readFrom(texture, 0);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  disableFixedFunctionState();
  glBlitFramebuffer(0, 0, texture.size().width, texture.size().height, left, bottom, left + size.width,
                    bottom + size.height, GL_COLOR_BUFFER_BIT,
                    size == texture.size() ? GL_NEAREST : GL_LINEAR);
}

void Canvas::readInto(const Texture& texture, void* destination) const {
  read(texture, texture.layout().transferType(), destination, 0, 0);
}

std::vector<std::uint8_t> Canvas::readBytes(const Texture& texture, int face, int level) const {
  std::vector<std::uint8_t> bytes(texture.layout().sizeOf(level).area() * kReadbackChannels);
  read(texture, GL_UNSIGNED_BYTE, bytes.data(), face, level);
  return bytes;
}

std::vector<float> Canvas::readFloats(const Texture& texture, int face) const {
  std::vector<float> values(texture.size().area() * kReadbackChannels);
  if (texture.layout().transferType() == GL_FLOAT) {
    read(texture, GL_FLOAT, values.data(), face, 0);
  } else {  // OpenGL ES does not convert.
    std::ranges::transform(readBytes(texture, face), values.begin(),
                           [](std::uint8_t byte) { return static_cast<float>(byte) / UINT8_MAX; });
  }
  return values;
}

std::vector<float> Canvas::readFloatRows(const Texture& texture, int first, int count) const {
  std::vector<float> values(Size{texture.size().width, count}.area() * kReadbackChannels);
  readFrom(texture, 0);
  glReadPixels(0, first, texture.size().width, count, GL_RGBA, GL_FLOAT, values.data());
  return values;
}

void Canvas::read(const Texture& texture, GLenum type, void* destination, int face, int level) const {
  const auto [width, height] = texture.layout().sizeOf(level);
  readFrom(texture, face, level);
  glReadPixels(0, 0, width, height, GL_RGBA, type, destination);
}

void Canvas::drawTo(const Texture& texture, int face) const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawing_.id());
  texture.attach(GL_DRAW_FRAMEBUFFER, face);
  disableFixedFunctionState();
}

void Canvas::readFrom(const Texture& texture, int face, int level) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, reading_.id());
  texture.attach(GL_READ_FRAMEBUFFER, face, level);
}

}  // namespace mainimage::gl
