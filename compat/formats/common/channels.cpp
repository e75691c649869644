#include "compat/formats/common/channels.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/media/media_format.h"
#include "compat/media/media_library.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace {

/// Whether the code of the pass mentions a sampler on that channel.
bool samplesChannel(const Shader& shader, const Pass& pass, int index) {
  const std::string code = withoutComments(textOf(shader.common) + textOf(pass.code) +
                                           (pass.host ? textOf(pass.host->vertex) : ""));
  return std::ranges::any_of(shader.uniforms, [&](const UniformTable::value_type& entry) {
    const auto& [name, binding] = entry;
    return binding.semantic == UniformSemantic::ChannelSampler && binding.channel == index &&
           countWord(code, name.substr(0, name.find('.'))) > 0;
  });
}

/// The pass that runs the code which the author wrote for the Image pass.
Pass& authorsImagePass(Shader& shader) {
  Pass& image = imagePassOf(shader);
  if (image.channels[0].kind != ChannelKind::Buffer || trim(textOf(image.code)) != trim(kShowBuffer))
    return image;
  for (Pass& pass : shader.passes) {
    if (pass.kind == PassKind::Buffer && pass.buffer == image.channels[0].buffer) return pass;
  }
  return image;
}

void bindToShadertoyPasses(Shader& shader, int index, const Channel& chosen) {
  Pass& image = authorsImagePass(shader);
  image.channels[index] = chosen;
  if (shader.passes.size() == 1 || samplesChannel(shader, image, index)) return;
  for (Pass& pass : shader.passes) {
    const ChannelKind kind = pass.channels[index].kind;
    const bool readsPass = kind == ChannelKind::Buffer || kind == ChannelKind::CubeBuffer;
    if (!readsPass && samplerTypeOf(kind) == samplerTypeOf(chosen.kind) &&
        samplesChannel(shader, pass, index))
      pass.channels[index] = chosen;
  }
}

/// Moves a sampler that has no input of its own to channel `index`. It prefers the sampler whose name ends in
/// that number, then the one at that position in the list, then the first.
void reassignDefaultedSampler(Shader& shader, int index) {
  const Pass& first = shader.passes.front();
  const std::vector<std::string>& names = first.host->defaultedSamplers;
  const auto isFree = [&](const std::string& name) {
    const ChannelKind input = first.channels[shader.uniforms[name].channel].kind;
    return input == ChannelKind::Unbound ||
           (input == ChannelKind::Buffer && lowercase(name) != "backbuffer" && name != "bb");
  };
  auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return isFree(name) && name.back() == '0' + index; });
  if (found == names.end() && index < std::ssize(names) && isFree(names[index]))
    found = names.begin() + index;
  if (found == names.end()) found = std::ranges::find_if(names, isFree);
  if (found == names.end()) return;
  const std::string& name = *found;
  shader.uniforms[name] = {UniformSemantic::ChannelSampler, index};
  const auto size = shader.uniforms.find(name + "Resolution");
  if (size != shader.uniforms.end() && size->second.semantic == UniformSemantic::ChannelSize)
    size->second.channel = index;
}

void bindToHostedPasses(Shader& shader, int index, const Channel& chosen) {
  const Pass& first = shader.passes.front();
  const auto samples = [&](const Pass& pass) {
    return pass.channels[index].kind != ChannelKind::Buffer && samplesChannel(shader, pass, index);
  };
  if (first.channels[index].kind != ChannelKind::Buffer && std::ranges::none_of(shader.passes, samples))
    reassignDefaultedSampler(shader, index);
  bool isSampled = false;
  bool holdsBuffer = false;
  for (Pass& pass : shader.passes) {
    Channel& channel = pass.channels[index];
    const bool isAuthors = !pass.code.empty() && !pass.code.front().file.empty();
    holdsBuffer |= isAuthors && channel.kind == ChannelKind::Buffer;
    if (channel.kind == ChannelKind::Buffer) continue;
    const Sampler sampler = chosen.kind == ChannelKind::Texture ? channel.sampler : chosen.sampler;
    channel = chosen;
    channel.sampler = sampler;
    isSampled |= samplesChannel(shader, pass, index);
  }
  if (isSampled || !shader.faults.empty()) return;
  if (holdsBuffer) {
    throw InputError("channel-taken",
                     fmt::format("--channel{0} cannot be used, because this shader reads one of its own "
                                 "buffers on channel {0}. Choose another channel.",
                                 index));
  }
  shader.notes.push_back(
      {Severity::Warning, "unused-channel",
       fmt::format("--channel{0} has no effect, because no sampler of this shader reads channel {0}.",
                   index)});
}

Channel fileChannel(ChannelKind kind, const MediaName& media) {
  const bool repeats = kind == ChannelKind::Texture || kind == ChannelKind::Volume;
  const StockAsset* stock = findStockByPath(media.path);
  return {.kind = kind,
          .media = media,
          .sampler = {repeats || kind == ChannelKind::CubemapFile ? Filter::Mipmap : Filter::Linear,
                      repeats ? Wrap::Repeat : Wrap::Clamp,
                      kind == ChannelKind::Texture || kind == ChannelKind::Video},
          .redOnly = kind == ChannelKind::Texture && stock != nullptr && stock->channels == 1};
}

}  // namespace

Channel stockChannel(const StockAsset& asset) {
  return fileChannel(asset.kind, {shadertoyPathOf(asset)});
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
  std::error_code ignored;
  const StockAsset* named = std::filesystem::is_regular_file(name, ignored) ? nullptr : findStockByName(name);
  if (named != nullptr) return stockChannel(*named);
  const MediaName media = {name, true};

  Channel cubemap = fileChannel(ChannelKind::CubemapFile, media);
  if (isFound(cubemap)) return cubemap;
  Channel channel = fileChannel(channelKindOfFile(name).value_or(ChannelKind::Texture), media);
  if (!isFound(channel))
    throw InputError("unreadable", fmt::format("There is no file {} to bind to a channel.", name));
  return channel;
}

void bindChannelOption(Shader& shader, int index, const std::string& name) {
  const Channel chosen = channelFromOption(name);
  (imagePassOf(shader).host ? bindToHostedPasses : bindToShadertoyPasses)(shader, index, chosen);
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
