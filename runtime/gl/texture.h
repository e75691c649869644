#pragma once

#include "compat/glsl/emit/stage_source.h"
#include "compat/model/shader.h"
#include "runtime/gl/object.h"
#include "runtime/gl/size.h"

namespace mainimage::gl {

/// Textures are read back as RGBA, since OpenGL ES guarantees nothing else.
constexpr int kReadbackChannels = 4;

struct TextureLayout {
  Size size;
  PixelFormat format = PixelFormat::Rgba8;
  SamplerType type = SamplerType::Flat;
  int depth = 1;  // Only a volume has more than 1.
  bool hasMipmaps = false;
  bool isSrgb = false;  // It applies only to Rgba8.

  bool operator==(const TextureLayout&) const = default;
  [[nodiscard]] int faceCount() const { return type == SamplerType::Cube ? 6 : 1; }
  [[nodiscard]] int levelCount() const;
  [[nodiscard]] Size sizeOf(int level) const;
  [[nodiscard]] int depthOf(int level) const;
  /// Returns the type of a component in uploads and readbacks.
  [[nodiscard]] GLenum transferType() const {
    return format <= PixelFormat::Rgba8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
  }
  [[nodiscard]] std::size_t readbackBytes() const {
    return size.area() * kReadbackChannels * (transferType() == GL_FLOAT ? sizeof(float) : 1);
  }
};

/// A texture's contents are undefined at first. Row 0 is at v = 0.
class Texture {
 public:
  /// Throws SystemError if there is no memory for it.
  explicit Texture(const TextureLayout& layout);
  /// Refers to a 2D texture that someone else owns.
  Texture(GLuint borrowed, Size size) : layout_{size}, object_(0), borrowed_(borrowed) {}

  /// Fills one face with tightly packed bytes, or with floats for a float format.
  void upload(const void* texels, int face = 0, int level = 0) const;
  /// Does nothing for a texture without mipmaps. Canvas::updateMipmaps() also works without colour outputs.
  void updateMipmaps() const;
  void bind(int unit) const;
  /// Binds one face, or one layer of a volume, as image 0 for a shader to write.
  void bindAsImage(int face, int level = 0) const;
  /// Returns a 2D or 3D texture that shares the memory of one level of one face. It needs OpenGL 4.3.
  [[nodiscard]] Texture viewOf(int face, int level) const;
  /// Attaches one face to the framebuffer that is bound to `binding`.
  void attach(GLenum binding, int face, int level = 0) const;

  [[nodiscard]] const TextureLayout& layout() const { return layout_; }
  [[nodiscard]] Size size() const { return layout_.size; }
  [[nodiscard]] GLuint id() const { return borrowed_ != 0 ? borrowed_ : object_.id(); }

 private:
  Texture() = default;

  [[nodiscard]] GLenum target() const;
  [[nodiscard]] GLenum faceTarget(int face) const;

  TextureLayout layout_;
  Object<Kind::Texture> object_;
  GLuint borrowed_ = 0;
};

}  // namespace mainimage::gl
