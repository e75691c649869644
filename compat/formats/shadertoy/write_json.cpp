
#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/escaping.h>
#include "compat/base/code_text.h"
#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/formats/folder/uniform_directive.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/shadertoy/ids.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace {

/// The icon that Shadertoy's editor shows for an input that is not a file.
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

/// Shadertoy recognises a one-channel texture by its id alone, so a texture may be given the id of a
/// different stock texture to get the right channel count.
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
                {"type", std::ranges::find(kInputTypes, kind, &InputType::second)->first},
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

/// Shadertoy leaves custom uniforms at 0, so each becomes a variable. It is not made const, because WebGL's
/// constant folding gives different results for some functions than run-time evaluation does.
Json renderPassJson(const std::string& name, const char* type, Code code, const UniformTable& uniforms) {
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

/// The reader applies Shadertoy's sampler rules, so reading the JSON back shows what they change.
Diagnostics changedSamplers(const Shader& shader, const std::string& json) {
  const Shader readBack = readShadertoyJson(json, {}).pick();
  Diagnostics warnings;
  for (std::size_t pass = 0; pass < shader.passes.size(); ++pass) {
    for (int i = 0; i < kChannelCount; ++i) {
      const Channel& channel = shader.passes[pass].channels[i];
      if (channel.kind == ChannelKind::Unbound ||
          channel.sampler == readBack.passes[pass].channels[i].sampler)
        continue;
      warnings.push_back({Severity::Warning, "sampler-changed",
                          fmt::format("iChannel{} will be sampled differently. Shadertoy has no Mirror, no "
                                      "mixed filters, and one wrap mode for all readers of a buffer.",
                                      i),
                          nameOf(shader.passes[pass])});
    }
  }
  return warnings;
}

/// Shadertoy has its stock files, so only the shader's own media can be missing there.
Diagnostics missingOwnMedia(Shader shader) {
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (findStockByPath(channel.media.path) != nullptr) channel = {};
    }
  }
  return MediaLibrary().listMissing(shader);
}

/// mainimage still plays these forms, but Shadertoy's editor rejects them.
Diagnostics obsoleteCode(const Shader& shader) {
  const std::string common = withoutComments(textOf(shader.common));
  Diagnostics warnings;
  for (const Pass& pass : shader.passes) {
    const std::string code = common + withoutComments(textOf(pass.code));
    for (const char* name : {"texture2D", "textureCube", "iGlobalTime", "gl_FragColor"}) {
      if (countWord(code, name) == 0 ||
          Pattern(fmt::format(R"(\b(define|float|vec4)\s+{}\b)", name)).isIn(code))
        continue;
      warnings.push_back({Severity::Warning, "obsolete-code",
                          fmt::format("The code uses {}, which Shadertoy no longer accepts. Replace it "
                                      "before you paste the code there.",
                                      name),
                          nameOf(pass)});
    }
  }
  return warnings;
}

std::string dumped(const Json& json) {
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

Json shadertoyJsonOf(const Shader& shader) {
  Json tabs = Json::array();
  for (const Pass& pass : shader.passes) {
    const auto [type, output] = typeAndOutputOf(pass);
    Json& tab = tabs.emplace_back(renderPassJson(nameOf(pass), type, pass.code, shader.uniforms));
    tab["outputs"].push_back({{"id", output}, {"channel", 0}});
    for (int i = 0; i < kChannelCount; ++i) {
      if (pass.channels[i].kind != ChannelKind::Unbound)
        tab["inputs"].push_back(inputOf(pass.channels[i], i));
    }
  }
  if (!shader.common.empty())
    tabs.push_back(renderPassJson("Common", "common", shader.common, shader.uniforms));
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

Port writeShadertoyJson(const Shader& original, const MediaLibrary& /*media*/,
                        const PortSettings& /*settings*/) {
  rejectBeyondShadertoy(original);
  const Shader shader = porting::asShadertoyShader(original, porting::Destination::Shadertoy);
  const Shader portable = withMediaInside(shader, MediaLibrary());
  Json json = shadertoyJsonOf(portable);
  Port port{.entry = fileStemOf(shader) + ".json", .notes = changedSamplers(portable, dumped(json))};
  append(port.notes, missingOwnMedia(shader));
  append(port.notes, shader.notes);
  append(port.notes, obsoleteCode(shader));
  embedMedia(json, portable, MediaLibrary());
  port.files[port.entry] = dumped(json);
  return port;
}

void embedMedia(Json& json, const Shader& shader, const MediaLibrary& library) {
  Json media = Json::object();
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      int face = 0;
      for (const MediaFile& file : library.read(shader, channel))
        media[cubemapFace(channel.media.path, face++).string()] = absl::Base64Escape(file.bytes);
    }
  }
  json.erase("mainimage");
  if (!media.empty()) json["mainimage"] = {{"version", kEmbeddingVersion}, {"media", std::move(media)}};
}

}  // namespace mainimage
