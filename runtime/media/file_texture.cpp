#include "runtime/media/file_texture.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "runtime/gl/canvas.h"
#include "runtime/media/image/image_tags.h"
#include "runtime/media/stand_in/stand_in.h"

namespace mainimage {

namespace {

// Shadertoy turns the browser's colour management off when it uploads a 2D texture, but not for a cubemap. A
// 2D texture is one file, so it loads before a cubemap and leaves colour management off. A cubemap's colours
// are therefore converted only if the shader has no 2D texture.
bool managesCubemapColors(const Shader& shader) {
  return std::ranges::none_of(shader.passes, [](const Pass& pass) {
    return std::ranges::count(pass.channels, ChannelKind::Texture, &Channel::kind) > 0;
  });
}

std::vector<Image> decodeFiles(const std::vector<MediaFile>& files, const Shader& shader, ChannelKind kind,
                               PixelBudget& budget) {
  const bool isCube = kind == ChannelKind::CubemapFile;
  std::vector<Image> faces;
  for (const MediaFile& file : files) {
    Image& face =
        faces.emplace_back(kind == ChannelKind::Volume ? decodeVolume(file.bytes, file.name)
                                                       : decodeImage(file.bytes, file.name, &budget));
    if (isCube && managesCubemapColors(shader)) applyPngGamma(file.bytes, face);
    if (isCube && (face.size != faces[0].size || face.size.width != face.size.height)) {
      throw InputError(
          "bad-media",
          fmt::format("The faces of a cubemap must be squares of the same size, but {} is {}x{}.", file.name,
                      face.size.width, face.size.height));
    }
  }
  return faces;
}

constexpr std::size_t kMaxCachedBytes = std::size_t{8} << 20;

/// Calls `visit` with each face and each mipmap level after the first, and with the level's byte offset.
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

/// Generates the mipmaps of a texture that holds `faces`. A software driver compiles code for this in every
/// process, which dominates the startup time. Its rounding is visible in the output, so its results are
/// cached instead of being computed on the CPU here.
void makeMipmaps(const gl::Device& device, const DiskCache& cache, const gl::Texture& texture,
                 std::span<const Image> faces) {
  const gl::TextureLayout& layout = texture.layout();
  const gl::Canvas canvas(device);
  if (!layout.hasMipmaps || !device.isSoftware || layout.type == SamplerType::Volume ||
      faces.size() * faces.front().texels.size() > kMaxCachedBytes) {
    return canvas.updateMipmaps(texture);
  }
  std::string key = fmt::format("mipmaps {} {}x{}\n", device.identity, layout.size.width, layout.size.height);
  for (const Image& face : faces)
    key.append(reinterpret_cast<const char*>(face.texels.data()), face.texels.size());
  if (const std::optional<std::string> cached = cache.find(key)) {
    forEachMipmap(layout, [&](int face, int level, std::size_t offset) {
      texture.upload(&(*cached)[offset], face, level);
    });
    return;
  }
  canvas.updateMipmaps(texture);
  const std::size_t stride = layout.format == PixelFormat::R8 ? 4 : 1;
  std::string generated;
  forEachMipmap(layout, [&](int face, int level, std::size_t) {
    const std::vector<std::uint8_t> rgba = canvas.readBytes(texture, face, level);
    for (std::size_t i = 0; i < rgba.size(); i += stride) generated += static_cast<char>(rgba[i]);
  });
  cache.store(key, generated);
}

}  // namespace

bool isStaticMedia(ChannelKind kind) {
  return kind == ChannelKind::Texture || kind == ChannelKind::CubemapFile || kind == ChannelKind::Volume;
}

std::vector<Image> decodeChannel(const MediaLibrary& library, const Shader& shader, const Channel& channel,
                                 PixelBudget* sharedBudget) {
  PixelBudget ownBudget;
  std::vector<Image> faces = decodeFiles(library.read(shader, channel), shader, channel.kind,
                                         sharedBudget != nullptr ? *sharedBudget : ownBudget);
  const StockAsset* standIn = library.standInFor(channel);
  if (faces.empty() && standIn != nullptr) faces = makeStandIn(*standIn);
  const bool flips = channel.sampler.flip && channel.kind != ChannelKind::Volume;
  for (Image& face : faces) {
    if (channel.redOnly) face.keepOnlyRed();
    if (flips) face.flipRows();
  }
  if (flips && faces.size() == 6) std::swap(faces[2], faces[3]);
  return faces;
}

gl::Texture uploadChannel(const gl::Device& device, const DiskCache& cache, const Channel& channel,
                          const std::vector<Image>& faces) {
  const Image& first = faces.at(0);
  device.checkFits(first.size, channel.media.path);
  gl::Texture texture({.size = first.size,
                       .format = first.channels == 1 ? PixelFormat::R8 : PixelFormat::Rgba8,
                       .type = samplerTypeOf(channel.kind),
                       .depth = first.depth,
                       .hasMipmaps = channel.sampler.filter == Filter::Mipmap,
                       .isSrgb = channel.sampler.isSrgb});
  for (int face = 0; face < std::ssize(faces); ++face) texture.upload(faces[face].texels.data(), face);
  makeMipmaps(device, cache, texture, faces);
  return texture;
}

}  // namespace mainimage
