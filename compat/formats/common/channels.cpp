#include "compat/formats/common/channels.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/media/media_library.h"
#include "compat/media/stock_media.h"

namespace mainimage {

std::optional<ChannelKind> channelKindOfExtension(const std::string& path) {
  constexpr auto kExtensions = std::to_array<std::pair<std::string_view, ChannelKind>>(
      {{" .png .jpg .jpeg .gif .bmp .tga .webp ", ChannelKind::Texture},
       {" .mp3 .ogg .oga .wav .flac .m4a .aac .opus .aif .aiff .wma ", ChannelKind::Music},
       {" .mp4 .m4v .webm .ogv .mov .mkv .avi .mpg .mpeg .ts .wmv .flv ", ChannelKind::Video},
       {" .bin ", ChannelKind::Volume}});
  const std::string extension = ' ' + lowercase(std::filesystem::path(path).extension().string()) + ' ';
  for (const auto& [extensions, kind] : kExtensions) {
    if (extensions.find(extension) != std::string_view::npos) return kind;
  }
  return std::nullopt;
}

Channel channelFromOption(const std::string& name) {
  if (name == "keyboard") return {.kind = ChannelKind::Keyboard, .sampler = {Filter::Nearest, Wrap::Clamp}};
  if (name == "mic" || name == "system") {
    return {.kind = ChannelKind::Microphone,
            .media = {name == "mic" ? "" : name, true},
            .sampler = {Filter::Linear, Wrap::Repeat}};
  }
  if (name == "webcam")
    return {.kind = ChannelKind::Webcam, .media = {"", true}, .sampler = {Filter::Linear, Wrap::Clamp, true}};
  const auto isFound = [](const Channel& channel) { return MediaLibrary().has({}, channel); };
  const MediaName media = {name, true};

  Channel cubemap = {
      .kind = ChannelKind::CubemapFile, .media = media, .sampler = {Filter::Mipmap, Wrap::Clamp}};
  if (isFound(cubemap)) return cubemap;
  const ChannelKind kind = channelKindOfExtension(name).value_or(ChannelKind::Texture);
  const bool isStill = kind == ChannelKind::Texture || kind == ChannelKind::Volume;
  const StockAsset* stock = findStockByPath(name);
  Channel channel = {
      .kind = kind,
      .media = media,
      .sampler = {isStill ? Filter::Mipmap : Filter::Linear, isStill ? Wrap::Repeat : Wrap::Clamp,
                  kind == ChannelKind::Texture || kind == ChannelKind::Video},
      .redOnly = stock != nullptr && stock->channels == 1};
  if (!isFound(channel))
    throw InputError("unreadable", fmt::format("There is no file {} to bind to a channel.", name));
  return channel;
}

void bindChannelOption(Shader& shader, int index, const std::string& name) {
  const Channel chosen = channelFromOption(name);
  if (!imagePassOf(shader).host) {
    imagePassOf(shader).channels[index] = chosen;
    return;
  }
  for (Pass& pass : shader.passes) {
    Channel& channel = pass.channels[index];
    if (channel.kind == ChannelKind::Buffer) continue;
    const Sampler sampler = chosen.kind == ChannelKind::Texture ? channel.sampler : chosen.sampler;
    channel = chosen;
    channel.sampler = sampler;
  }
}

Sampler usableSampler(const Channel& channel) {
  const Sampler& asked = channel.sampler;
  switch (channel.kind) {
    case ChannelKind::Texture:
    case ChannelKind::Video:
    case ChannelKind::Webcam: return asked;
    case ChannelKind::CubemapFile: return {asked.filter, Wrap::Clamp, asked.flip};
    case ChannelKind::CubeBuffer: return {asked.filter, Wrap::Clamp};
    case ChannelKind::Buffer:
    case ChannelKind::Volume: return {asked.filter, asked.wrap};
    case ChannelKind::Keyboard: return {Filter::Nearest, Wrap::Clamp};
    case ChannelKind::Microphone: return {Filter::Linear, Wrap::Repeat};
    default: return {Filter::Linear, Wrap::Clamp};
  }
}

}  // namespace mainimage
