#include "compat/port/wiring.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/dialect/hosted_shader.h"
#include "compat/dialect/manifest/channel_json.h"
#include "compat/dialect/manifest/manifest.h"
#include "compat/folder/notes.h"
#include "compat/media/embedded_file.h"
#include "compat/port/portable.h"
#include "compat/port/text/site_code.h"
#include "compat/port/text/uniform_code.h"

namespace mainimage::porting {
namespace fs = std::filesystem;
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::array kRunningOrder = {PassKind::Buffer, PassKind::Cubemap, PassKind::Image, PassKind::Sound};

OrderedJson entryOf(const Pass& pass, const std::string& file) {
  OrderedJson entry = {{"name", nameOf(pass)}, {"type", manifest::wordFor(pass.kind)}, {"file", file}};
  for (int i = 0; i < kChannelCount; ++i) {
    const ChannelKind kind = pass.channels[i].kind;
    // The site binds only still pictures in a sound pass.
    if (kind != ChannelKind::Unbound && (pass.kind != PassKind::Sound || kind == ChannelKind::Texture))
      entry["channels"][fmt::format("iChannel{}", i)] = manifest::jsonOf(pass.channels[i]);
  }
  return entry;
}

std::string indented(const OrderedJson& json, const std::string& indent) {
  const auto dumped = [](const OrderedJson& value) {
    return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
  };
  if (!json.is_structured()) return dumped(json);
  const bool isFlat =
      std::none_of(json.begin(), json.end(), [](const auto& each) { return each.is_structured(); });
  std::vector<std::string> parts;
  for (const auto& item : json.items())
    parts.push_back((json.is_object() ? dumped(item.key()) + ": " : "") +
                    indented(item.value(), indent + "  "));
  const char* brackets = json.is_object() ? "{}" : "[]";
  if (isFlat) return fmt::format("{}{}{}", brackets[0], fmt::join(parts, ", "), brackets[1]);
  return fmt::format("{0}\n{1}  {2}\n{1}{3}", brackets[0], indent, fmt::join(parts, ",\n  " + indent),
                     brackets[1]);
}

}  // namespace

Wiring wire(const Shader& shader, const MediaLibrary& media, std::optional<GlslVersion> version) {
  Wiring wiring{creditOf(shader)};
  const Shader site = withMediaBeside(asSiteShader(shader, Destination::OwnHost), media, wiring.media);
  OrderedJson entries;
  for (const PassKind kind : kRunningOrder) {
    for (const Pass& pass : site.passes) {
      if (pass.kind != kind) continue;
      const std::string heading = wiring.credit.comment() +
                                  commentLine(fmt::format("The {} pass, ported by mainimage.", nameOf(pass)));
      PlainPass plain = plainPassOf(site, pass, heading, {version});
      const std::string file = fs::path(folder::fileNameOf(pass)).replace_extension(".frag");
      wiring.passes.push_back({nameOf(pass), kind, file, std::move(plain.text)});
      for (const PlainUniform& uniform : plain.uniforms) wiring.uniforms.emplace(uniform.name, uniform);
      entries.push_back(entryOf(pass, file));
      wiring.hasChannels |= entries.back().contains("channels");
    }
  }
  OrderedJson& json = wiring.manifest = {
      {"format", manifest::kFormat}, {"version", manifest::kVersion}, {"title", wiring.credit.title}};
  if (!wiring.credit.author.empty()) json["author"] = wiring.credit.author;
  if (!wiring.credit.address.empty()) json["id"] = shader.info.id;
  json["licence"] = wiring.credit.licence;
  for (const auto& [name, uniform] : wiring.uniforms) {
    const std::string source = sourceOf(uniform);
    if (source != name)
      json["uniforms"][name] = source.empty() ? OrderedJson(uniform.binding.constant) : OrderedJson(source);
  }
  json["passes"] = std::move(entries);
  return wiring;
}

std::string textOfManifest(const OrderedJson& manifest) {
  return indented(manifest, "") + '\n';
}

std::string sourceOf(const PlainUniform& uniform) {
  if (uniform.binding.meaning == Meaning::Constant) return "";
  const std::string site = siteNameOf(uniform.binding);
  return site.empty() ? uniform.name : site;
}

Shader withMediaBeside(const Shader& shader, const MediaLibrary& media, PortFiles& files) {
  const auto beside = [](const fs::path& path) { return "media" / path.filename(); };
  Shader result = withMediaInside(shader, media);
  for (const auto& [path, file] : result.embedded) files[beside(path)] = file->bytes();
  for (Pass& pass : result.passes) {
    for (Channel& channel : pass.channels) {
      if (needsFile(channel.kind)) channel.media = {beside(channel.media.path)};
    }
  }
  return result;
}

}  // namespace mainimage::porting
