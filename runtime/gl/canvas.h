#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/gl/device.h"
#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/texture.h"

namespace mainimage::gl {

/// Draws into textures and reads them. It holds the objects that contexts cannot share, so it
/// belongs to the context that made it. It leaves GL's bindings changed.
class Canvas {
 public:
  explicit Canvas(const Device& device) : isEs_(device.glsl.flavour == GlFlavour::Es) {}

  /// Makes `texture` what sampler `unit` reads.
  void bind(int unit, const Texture& texture, Sampler sampler = {Filter::Nearest});

  /// Runs the program, which must be in use, for every pixel of one face. With `corner`, it runs for
  /// that much of the bottom left, which a compute shader rounds up to whole groups.
  void paint(const FullscreenProgram& program, const Texture& target, int face = 0,
             std::optional<Size> corner = {}) const;

  /// Every face and mip level.
  void clear(const Texture& texture, std::array<float, 4> color = {}) const;

  /// Copies the bottom left corner that both have, unscaled.
  void copy(const Texture& from, const Texture& to) const;

  /// Stretches a texture over `size` pixels of a framebuffer of the host's; 0 is the window's.
  void present(const Texture& texture, Size size, GLuint framebuffer = 0) const;

  /// Reads an 8-bit texture as RGBA, bottom row first, into memory or the bound pixel buffer.
  void readInto(const Texture& texture, void* destination, int face = 0, int level = 0) const;
  [[nodiscard]] std::vector<std::uint8_t> readBytes(const Texture& texture, int face = 0,
                                                    int level = 0) const;
  /// The same for one face of a float texture.
  [[nodiscard]] std::vector<float> readFloats(const Texture& texture, int face = 0) const;

 private:
  void drawTo(const Texture& texture, int face) const;
  void readFrom(const Texture& texture, int face, int level = 0) const;

  bool isEs_;
  Object<Kind::Framebuffer> drawing_;
  Object<Kind::Framebuffer> reading_;
  Object<Kind::VertexArray> noVertices_;
  std::map<Sampler, Object<Kind::Sampler>> samplers_;
};

}  // namespace mainimage::gl
