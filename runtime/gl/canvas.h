#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/gl/device.h"
#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/image_framebuffer.h"
#include "runtime/gl/mipmap_painter.h"
#include "runtime/gl/texture.h"

namespace mainimage::gl {

/// Equal rectangles on one face of a texture, repeated every `spacing` pixels to the right and upwards. The
/// default covers the whole face. For a compute shader, the numbers are multiples of kWorkGroupSide, and the
/// sides powers of two.
struct Tiles {
  static constexpr int kUnlimited = 1 << 20;

  int face = 0;
  int left = 0;
  int bottom = 0;
  Size size = {kUnlimited, kUnlimited};
  int spacing = kUnlimited;

  /// Visits each rectangle, clipped to a face of size `bounds`.
  void forEach(Size bounds, const std::function<void(int left, int bottom, Size size)>& visit) const;
  /// Returns the size that the clipped rectangles would have without the gaps between them.
  [[nodiscard]] Size packedSize(Size bounds) const;
};

/// Switches off blending, culling, dithering and the scissor, which an overlay or a host may have left on.
void disableFixedFunctionState();

/// Draws into textures and reads them back. It holds objects that contexts cannot share, so it belongs to the
/// context that made it. Its calls change GL's bindings.
class Canvas {
 public:
  explicit Canvas(const Device& device);

  /// Binds a texture and a sampler to a texture unit.
  void bind(int unit, const Texture& texture, Sampler sampler = {Filter::Nearest});

  /// Runs the program, which must be in use, for the pixels of `regions`, which are all on one face. With
  /// `corner`, it runs only for that area at the bottom left, which a compute shader rounds up to whole work
  /// groups.
  void paint(const FullscreenProgram& program, const Texture& target,
             const std::vector<Tiles>& regions = {Tiles()}, std::optional<Size> corner = {}) const;

  /// Does nothing for a texture without mipmaps. Otherwise it may change the program in use.
  void updateMipmaps(const Texture& texture) const;

  /// Clears every face and mip level.
  void clear(const Texture& texture, std::array<float, 4> color = {}) const;

  /// Copies the bottom left region that both textures have, unscaled.
  void copy(const Texture& from, const Texture& to) const;

  /// Stretches a texture over `size` pixels of a framebuffer, by default that of the window. The driver must
  /// have colour outputs.
  void present(const Texture& texture, Size size, GLuint framebuffer = 0, int left = 0, int bottom = 0) const;

  /// These read a texture as RGBA, bottom row first. readInto() writes TextureLayout::readbackBytes() to
  /// memory or to the bound pixel buffer.
  void readInto(const Texture& texture, void* destination) const;
  [[nodiscard]] std::vector<std::uint8_t> readBytes(const Texture& texture, int face = 0,
                                                    int level = 0) const;
  [[nodiscard]] std::vector<float> readFloats(const Texture& texture, int face = 0) const;
  /// Reads some rows of a texture of floats.
  [[nodiscard]] std::vector<float> readFloatRows(const Texture& texture, int first, int count) const;

 private:
  void drawTo(const Texture& texture, int face) const;
  void read(const Texture& texture, GLenum type, void* destination, int face, int level) const;
  void readFrom(const Texture& texture, int face, int level = 0) const;

  bool isEs_;
  Object<Kind::Framebuffer> drawing_;
  Object<Kind::Framebuffer> reading_;
  Object<Kind::VertexArray> noVertices_;
  std::map<Sampler, Object<Kind::Sampler>> samplers_;
  /// These two exist only if the driver has no colour outputs.
  std::optional<ImageFramebuffer> imageFramebuffer_;
  std::unique_ptr<MipmapPainter> mipmapPainter_;
};

}  // namespace mainimage::gl
