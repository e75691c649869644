#include "runtime/port/port_media.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compat/base/text.h"
#include "compat/media/media_format.h"
#include "compat/os/paths.h"
#include "compat/os/temporary_file.h"
#include "runtime/export/image/image_encoder.h"
#include "runtime/media/file_texture.h"
#include "runtime/media/image/image_tags.h"
#include "runtime/media/stand_in/stand_in.h"

namespace mainimage {
namespace {

/// Encodes a volume in Shadertoy's .bin format.
std::string volumeFileOf(const Image& volume) {
  std::string file("BIN\0", 4);
  for (const int field : {volume.size.width, volume.size.height, volume.depth, volume.channels}) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(field >> shift);
  }
  return file.append(volume.texels.begin(), volume.texels.end());
}

/// Each channel's files get a folder of their own, so that equal names do not clash.
void embedFaces(Shader& shader, Channel& channel, const std::string& name, std::vector<std::string> faces) {
  channel.media = {fmt::format("ported/{}/{}", shader.embedded.size(), name)};
  for (int face = 0; face < std::ssize(faces); ++face) {
    shader.embedded[cubemapFace(channel.media.path, face).string()] =
        std::make_shared<const EmbeddedFile>(std::move(faces[face]));
  }
}

/// Converts the channel's images to PNG. Only ImageEncoding::Baked applies the channel's flip and red-only
/// settings to the pixels. No target has sRGB textures, so those are always converted.
std::vector<std::string> reencoded(ImageEncoding encoding, const Shader& shader, const MediaLibrary& media,
                                   Channel& channel) {
  Channel decoded = channel;
  const bool isBaked = encoding == ImageEncoding::Baked;
  if (!isBaked) decoded.sampler.flip = decoded.redOnly = false;
  const bool flips = isBaked && channel.kind == ChannelKind::Texture;
  std::vector<std::string> faces;
  for (Image& face : decodeChannel(media, shader, decoded)) {
    if (flips) face.flipRows();
    if (channel.sampler.isSrgb) face.decodeSrgb();
    faces.push_back(encodePng(face, true));
  }
  channel.sampler.isSrgb = false;
  if (isBaked) {
    channel.sampler.flip = flips;
    channel.redOnly = false;
  }
  return faces;
}

/// Returns whether the image can stay in its format. Only PNG and JPEG can, because only their metadata can
/// be removed.
bool hasEncoding(ImageEncoding encoding, ChannelKind kind, std::string_view bytes) {
  const MediaFormat format = detectMediaFormat(bytes);
  // A cubemap's PNG may state a gamma, which Shadertoy applies and other hosts do not.
  const bool isPlainPng =
      format == MediaFormat::Png && (kind == ChannelKind::Texture || encoding == ImageEncoding::Any);
  return encoding != ImageEncoding::Baked && (isPlainPng || format == MediaFormat::Jpeg);
}

}  // namespace

Shader withStandInFiles(Shader shader) {
  const MediaLibrary standIns = MediaLibrary().withStandIns();
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      const StockAsset* stock = standIns.standInFor(channel);
      if (stock == nullptr) continue;
      const bool isVolume = channel.kind == ChannelKind::Volume;
      std::vector<std::string> faces;
      for (const Image& face : makeStandIn(*stock))
        faces.push_back(isVolume ? volumeFileOf(face) : encodePng(face, true));
      embedFaces(shader, channel,
                 lowercase(fmt::format("stand-in {}.{}", stock->name, isVolume ? "bin" : "png")),
                 std::move(faces));
    }
  }
  return shader;
}

Shader withImagesAs(ImageEncoding encoding, const Shader& shader, const MediaLibrary& media) {
  Shader result = shader;
  for (Pass& pass : result.passes) {
    for (Channel& channel : pass.channels) {
      const StockAsset* stock = findStockByPath(channel.media.path);
      if (!needsFile(channel.kind) || (stock != nullptr && encoding == ImageEncoding::Any)) continue;
      std::vector<MediaFile> files = media.read(shader, channel);
      if (files.empty()) continue;
      if (channel.kind == ChannelKind::Music || channel.kind == ChannelKind::Video)
        files[0] = portableStream(std::move(files[0]), channel.kind, encoding == ImageEncoding::Common);
      std::filesystem::path name = files[0].name;
      if (stock != nullptr) name = lowercase(std::string(stock->name)) + name.extension().string();
      std::vector<std::string> faces;
      if (channel.kind != ChannelKind::Texture && channel.kind != ChannelKind::CubemapFile) {
        faces.push_back(std::move(files[0].bytes));
      } else if (std::ranges::all_of(files, [&](const MediaFile& file) {
                   return !channel.sampler.isSrgb && hasEncoding(encoding, channel.kind, file.bytes);
                 })) {
        for (const MediaFile& file : files) faces.push_back(withoutMetadata(file.bytes));
        // A host may choose its decoder by the extension.
        const bool isPng = detectMediaFormat(files[0].bytes) == MediaFormat::Png;
        if (isPng || lowercase(name.extension().string()) != ".jpeg")
          name.replace_extension(isPng ? ".png" : ".jpg");
      } else {
        faces = reencoded(encoding, shader, media, channel);
        name.replace_extension(".png");
      }
      embedFaces(result, channel, name.string(), std::move(faces));
    }
  }
  return result;
}

Diagnostics warnOfStockMedia(const Shader& shader, const MediaLibrary& media) {
  std::set<std::string_view> names;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      const StockAsset* stock = needsFile(channel.kind) ? findStockByPath(channel.media.path) : nullptr;
      if (stock != nullptr && media.has(shader, channel)) names.insert(stock->name);
    }
  }
  if (names.empty()) return {};
  return {{Severity::Warning, "stock-media",
           fmt::format("The port contains Shadertoy's \"{}\", which comes with no licence. Before you "
                       "publish it, use --stand-ins to replace stock images by generated ones.",
                       fmt::join(names, "\", \""))}};
}

Diagnostics listContents(const Shader& shader, const MediaLibrary& media, bool copiesStockMedia) {
  std::set<std::string> contents;
  const std::set<std::filesystem::path> codeFiles(shader.files.begin(), shader.files.end());
  for (const std::filesystem::path& file : codeFiles) {
    std::error_code error;
    if (codeFiles.size() > 1 && std::filesystem::is_regular_file(file, error) && !channelKindOfFile(file))
      contents.insert(
          fmt::format("code from {}", realPath(file).lexically_proximate(realPath(shader.folder)).string()));
  }
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      const bool isOnlyNamed = !copiesStockMedia && findStockByPath(channel.media.path) != nullptr;
      if (!needsFile(channel.kind) || !(isOnlyNamed ? MediaLibrary() : media).has(shader, channel)) continue;
      contents.insert(
          fmt::format("a copy of {}{}", describeMedia(channel.media.path),
                      channel.kind == ChannelKind::CubemapFile ? " and its five other faces" : ""));
    }
  }
  Diagnostics notes;
  for (const std::string& content : contents)
    notes.push_back({Severity::Note, "port-contents", fmt::format("The port contains {}.", content)});
  return notes;
}

}  // namespace mainimage
