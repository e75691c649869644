#include "runtime/media/cached_mipmaps.h"

#include <fmt/format.h>

#include "runtime/gl/canvas.h"

namespace mainimage {
namespace {

constexpr std::size_t kLargestKept = std::size_t{8} << 20;

/// Calls `visit` with each face and level after the first, and the offset of its bytes.
template <typename Visit>
void forEachMipmap(const gl::TextureLayout& layout, Visit visit) {
  std::size_t offset = 0;
  for (int face = 0; face < layout.faceCount(); ++face) {
    for (int level = 1; level < layout.levelCount(); ++level) {
      visit(face, level, offset);
      offset += layout.sizeOf(level).area() * (layout.format == PixelFormat::R8 ? 1 : 4);
    }
  }
}

}  // namespace

void makeMipmaps(const gl::Device& device, const DiskCache& cache, const gl::Texture& texture,
                 std::span<const Image> faces) {
  const gl::TextureLayout& layout = texture.layout();
  if (!layout.hasMipmaps || !device.isSoftware || layout.type == SamplerType::Volume ||
      faces.size() * faces.front().texels.size() > kLargestKept) {
    return texture.updateMipmaps();
  }
  std::string key = fmt::format("mipmaps {} {}x{}\n", device.identity, layout.size.width, layout.size.height);
  for (const Image& face : faces)
    key.append(reinterpret_cast<const char*>(face.texels.data()), face.texels.size());
  if (const std::optional<std::string> kept = cache.find(key)) {
    forEachMipmap(layout, [&](int face, int level, std::size_t offset) {
      texture.upload(&(*kept)[offset], face, level);
    });
    return;
  }
  texture.updateMipmaps();
  const gl::Canvas canvas(device);
  const std::size_t stride = layout.format == PixelFormat::R8 ? 4 : 1;
  std::string made;
  forEachMipmap(layout, [&](int face, int level, std::size_t) {
    const std::vector<std::uint8_t> rgba = canvas.readBytes(texture, face, level);
    for (std::size_t i = 0; i < rgba.size(); i += stride) made += static_cast<char>(rgba[i]);
  });
  cache.store(key, made);
}

}  // namespace mainimage
