#include "runtime/media/file_texture.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/media/cached_mipmaps.h"
#include "runtime/media/image/image_tags.h"
#include "runtime/media/stand_in/stand_in.h"

namespace mainimage {

namespace {

// The site switches the browser's colour management off when it uploads a flat texture, and not for
// a cubemap. So cubemaps are converted, unless a texture arrives first, as one file does before six.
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
                                                       : decodeImage(file.bytes, file.name, budget));
    if (isCube && managesCubemapColors(shader)) applyPngGamma(file.bytes, face);
    if (isCube && (face.size != faces[0].size || face.size.width != face.size.height)) {
      throw InputError("bad-media",
                       fmt::format("the faces of a cubemap must be squares of one size, and {} is {}x{}",
                                   file.name, face.size.width, face.size.height));
    }
  }
  return faces;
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
                       .hasMipmaps = channel.sampler.filter == Filter::Mipmap});
  for (int face = 0; face < std::ssize(faces); ++face) texture.upload(faces[face].texels.data(), face);
  makeMipmaps(device, cache, texture, faces);
  return texture;
}

}  // namespace mainimage
