#include "compat/import/snippet.h"

#include <fmt/core.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/media/media_library.h"
#include "compat/media/stock_media.h"

namespace mainimage {

Shader importSnippet(std::string text, const Origin& origin) {
  return {.info = {.title = origin.name},
          .passes = {{.code = {{origin.name, std::move(text)}}}},
          .folder = origin.folder};
}

Channel channelChosenByUser(const std::string& name) {
  if (name == "keyboard") return {.kind = ChannelKind::Keyboard, .sampler = {Filter::Nearest, Wrap::Clamp}};
  const auto isFound = [](const Channel& channel) { return !MediaLibrary().find({}, channel).empty(); };
  const MediaName media = {name, true};

  const Channel cubemap = {
      .kind = ChannelKind::CubemapFile, .media = media, .sampler = {Filter::Mipmap, Wrap::Clamp}};
  if (isFound(cubemap)) return cubemap;
  const bool isVolume = lowercase(name).ends_with(".bin");
  const StockAsset* stock = findStockByPath(name);
  Channel channel = {.kind = isVolume ? ChannelKind::Volume : ChannelKind::Texture,
                     .media = media,
                     .sampler = {Filter::Mipmap, Wrap::Repeat, !isVolume},
                     .redOnly = stock != nullptr && stock->channels == 1};
  if (!isFound(channel))
    throw InputError("unreadable", fmt::format("there is no file {} to bind to a channel", name));
  return channel;
}

Pass& imagePassOf(Shader& shader) {
  return *std::ranges::find(shader.passes, PassKind::Image, &Pass::kind);
}

}  // namespace mainimage
