
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/formats/folder/uniform_directive.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/shadertoy/ids.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace {

/// What the site's editor shows for an input that is no file.
struct InputIcon {
  ChannelKind kind;
  std::string_view id;
  std::string_view path;
};

constexpr auto kInputIcons =
    std::to_array<InputIcon>({{ChannelKind::CubeBuffer, kCubeBufferId.id, "/media/previz/cubemap00.png"},
                              {ChannelKind::Keyboard, "4dXGRr", "/presets/tex00.jpg"},
                              {ChannelKind::Microphone, "XdXGRr", "/presets/mic.png"},
                              {ChannelKind::Webcam, "4sf3zn", "/presets/webcam.png"}});

/// The site tells a one-channel texture by its id alone, so a file that differs borrows one.
std::string_view mediaIdOf(const Channel& channel) {
  const StockAsset* own = findStockByPath(channel.media.path);
  const auto fits = [&](const StockAsset& asset) {
    return asset.kind == ChannelKind::Texture && (asset.channels == 1) == channel.redOnly;
  };
  const bool isRight =
      channel.kind != ChannelKind::Texture || (own == nullptr ? !channel.redOnly : fits(*own));
  if (isRight) return own == nullptr ? "" : own->id;
  return std::ranges::find_if(stockAssets(), fits)->id;
}

Json inputOf(const Channel& channel, int index) {
  const ChannelKind kind = channel.kind == ChannelKind::CubeBuffer ? ChannelKind::CubemapFile : channel.kind;
  const Sampler& sampler = channel.sampler;
  Json input = {{"channel", index},
                {"type", std::ranges::find(kInputTypes, kind, &InputType::kind)->word},
                {"id", mediaIdOf(channel)},
                {"filepath", channel.media.path},
                {"published", 1},
                {"sampler",
                 {{"filter", sampler.filter == Filter::Mipmap   ? "mipmap"
                             : sampler.filter == Filter::Linear ? "linear"
                                                                : "nearest"},
                  {"wrap", sampler.wrap == Wrap::Clamp ? "clamp" : "repeat"},
                  {"vflip", sampler.flip ? "true" : "false"},
                  {"srgb", "false"},
                  {"internal", "byte"}}}};
  if (channel.kind == ChannelKind::Buffer) {
    input["id"] = kBufferIds.at(channel.buffer).id;
    input["filepath"] = fmt::format("/media/previz/buffer{:02}.png", channel.buffer);
  } else if (const auto* icon = std::ranges::find(kInputIcons, channel.kind, &InputIcon::kind);
             icon != kInputIcons.end()) {
    input["id"] = icon->id;
    input["filepath"] = icon->path;
  }
  return input;
}

/// The site leaves an author's uniforms at 0, so each becomes a variable. A constant would be folded, and
/// WebGL folds some functions to other values than it computes.
Json tabOf(const std::string& name, const char* type, Code code, const UniformTable& uniforms) {
  for (CodePiece& piece : code) {
    if (const std::optional<folder::CustomUniform> uniform = folder::customUniformIn(piece, uniforms))
      piece.text = fmt::format("{} {} = {};", uniform->type, uniform->name, uniform->value());
  }
  return {{"name", name},
          {"type", type},
          {"code", joinedText(code)},
          {"description", ""},
          {"inputs", Json::array()},
          {"outputs", Json::array()}};
}

std::pair<const char*, std::string_view> typeAndOutputOf(const Pass& pass) {
  switch (pass.kind) {
    case PassKind::Buffer: return {"buffer", kBufferIds.at(pass.buffer).id};
    case PassKind::Cubemap: return {"cubemap", kCubeBufferId.id};
    case PassKind::Sound: return {"sound", "XsfGRr"};
    default: return {"image", "4dfGRr"};
  }
}

Json shadertoyJsonOf(const Shader& shader) {
  Json tabs = Json::array();
  for (const Pass& pass : shader.passes) {
    const auto [type, output] = typeAndOutputOf(pass);
    Json& tab = tabs.emplace_back(tabOf(nameOf(pass), type, pass.code, shader.uniforms));
    tab["outputs"].push_back({{"id", output}, {"channel", 0}});
    for (int i = 0; i < kChannelCount; ++i) {
      if (pass.channels[i].kind != ChannelKind::Unbound)
        tab["inputs"].push_back(inputOf(pass.channels[i], i));
    }
  }
  if (!shader.common.empty()) tabs.push_back(tabOf("Common", "common", shader.common, shader.uniforms));
  const ShaderInfo& info = shader.info;
  return {{"ver", "0.1"},
          {"info",
           {{"id", info.id},
            {"name", info.title},
            {"username", info.author},
            {"description", info.description},
            {"tags", info.tags}}},
          {"renderpass", tabs}};
}

/// The site's rules for samplers are the importer's, so read the JSON back to see what they change.
Diagnostics changedSamplers(const Shader& shader, const std::string& json) {
  const Shader readBack = readShadertoyJson(json, {}).pick();
  Diagnostics warnings;
  for (std::size_t pass = 0; pass < shader.passes.size(); ++pass) {
    for (int i = 0; i < kChannelCount; ++i) {
      if (shader.passes[pass].channels[i].sampler == readBack.passes[pass].channels[i].sampler) continue;
      warnings.push_back(
          {Severity::Warning, "sampler-changed",
           fmt::format("iChannel{} will be sampled differently: the site has no Mirror, no mixed "
                       "filters, and one wrap mode for all readers of a buffer",
                       i),
           nameOf(shader.passes[pass])});
    }
  }
  return warnings;
}

/// The site has its stock files, so only the shader's own can be missing there.
Diagnostics missingOwnMedia(Shader shader) {
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (findStockByPath(channel.media.path) != nullptr) channel = {};
    }
  }
  return MediaLibrary().listMissing(shader);
}

std::string dumped(const Json& json) {
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

Port writeShadertoyJson(const Shader& original, const MediaLibrary& /*media*/,
                        const PortSettings& /*choices*/) {
  const Shader shader = porting::asShadertoyShader(original, porting::Destination::Shadertoy);
  const Shader portable = withMediaInside(shader, MediaLibrary());
  Json json = shadertoyJsonOf(portable);
  Port port{.entry = fileStemOf(shader) + ".json", .notes = changedSamplers(portable, dumped(json))};
  std::ranges::copy(missingOwnMedia(shader), std::back_inserter(port.notes));
  std::ranges::copy(shader.notes, std::back_inserter(port.notes));
  embedMedia(json, portable, MediaLibrary());
  port.files[port.entry] = dumped(json);
  return port;
}

}  // namespace mainimage
