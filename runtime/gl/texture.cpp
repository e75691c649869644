#include "runtime/gl/texture.h"

#include <algorithm>
#include <bit>

#include "runtime/gl/device.h"

namespace mainimage::gl {
namespace {

GLenum internalFormatOf(const TextureLayout& layout) {
  switch (layout.format) {
    case PixelFormat::R8: return GL_R8;
    case PixelFormat::Rgba8: return layout.isSrgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    case PixelFormat::Rgba16F: return GL_RGBA16F;
    default: return GL_RGBA32F;
  }
}

}  // namespace

int TextureLayout::levelCount() const {
  const unsigned longestSide = std::max({size.width, size.height, depth});
  return hasMipmaps ? static_cast<int>(std::bit_width(longestSide)) : 1;
}

Size TextureLayout::sizeOf(int level) const {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

int TextureLayout::depthOf(int level) const {
  return std::max(depth >> level, 1);
}

Texture::Texture(const TextureLayout& layout) : layout_(layout) {
  const auto [width, height] = layout.size;
  const int levels = layout.levelCount();
  glBindTexture(target(), id());
  if (layout.type == SamplerType::Volume) {
    glTexStorage3D(target(), levels, internalFormatOf(layout), width, height, layout.depth);
  } else {
    glTexStorage2D(target(), levels, internalFormatOf(layout), width, height);
  }
  checkErrors("creating a texture");
}

void Texture::upload(const void* texels, int face, int level) const {
  const auto [width, height] = layout_.sizeOf(level);
  const GLenum channels = layout_.format == PixelFormat::R8 ? GL_RED : GL_RGBA;
  const GLenum type = layout_.transferType();
  glBindTexture(target(), id());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (layout_.type == SamplerType::Volume) {
    glTexSubImage3D(target(), 0, 0, 0, 0, width, height, layout_.depth, channels, type, texels);
  } else {
    glTexSubImage2D(faceTarget(face), level, 0, 0, width, height, channels, type, texels);
  }
}

void Texture::updateMipmaps() const {
  if (!layout_.hasMipmaps) return;
  glBindTexture(target(), id());
  glGenerateMipmap(target());
}

void Texture::bind(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target(), id());
}

void Texture::bindAsImage(int face, int level) const {
  glBindImageTexture(0, id(), level, GL_FALSE, face, GL_WRITE_ONLY, internalFormatOf(layout_));
}

Texture Texture::viewOf(int face, int level) const {
  Texture view;
  view.layout_ = {.size = layout_.sizeOf(level),
                  .format = layout_.format,
                  .type = layout_.type == SamplerType::Cube ? SamplerType::Flat : layout_.type,
                  .depth = layout_.depthOf(level),
                  .isSrgb = layout_.isSrgb};
  glTextureView(view.id(), view.target(), id(), internalFormatOf(layout_), level, 1, face, 1);
  return view;
}

void Texture::attach(GLenum binding, int face, int level) const {
  glFramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, faceTarget(face), id(), level);
}

GLenum Texture::target() const {
  if (layout_.type == SamplerType::Volume) return GL_TEXTURE_3D;
  return layout_.type == SamplerType::Cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

GLenum Texture::faceTarget(int face) const {
  return layout_.type == SamplerType::Cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D;
}

}  // namespace mainimage::gl
