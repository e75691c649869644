#include "compat/formats/manifest/write_manifest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/formats/common/channel_json.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/folder/pass_file.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/model/size_formula.h"
#include "compat/os/temporary_file.h"

namespace mainimage::porting {
namespace fs = std::filesystem;
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::array kRunningOrder = {PassKind::Buffer, PassKind::Cubemap, PassKind::Image, PassKind::Sound};

OrderedJson entryOf(const Pass& pass, const std::string& file) {
  OrderedJson entry = {{"name", nameOf(pass)}, {"type", manifest::wordFor(pass.kind)}, {"file", file}};
  entry.update(manifest::bufferToJson(pass.target));
  for (int i = 0; i < channelCountOf(pass); ++i) {
    const ChannelKind kind = pass.channels[i].kind;
    // Shadertoy binds only textures in a Sound pass.
    if (kind != ChannelKind::Unbound && (pass.kind != PassKind::Sound || kind == ChannelKind::Texture))
      entry["channels"][fmt::format("iChannel{}", i)] = manifest::channelToJson(pass.channels[i]);
  }
  return entry;
}

/// Lists the uniforms of a buffer's size, which no code need use.
void listSizeUniforms(const Shader& shader, const BufferSettings& target,
                      std::map<std::string, PlainUniform>& uniforms) {
  (void)replaceSizeUniforms(target.width + ' ' + target.height, [&](std::string_view name) {
    if (const auto found = shader.uniforms.find(name); found != shader.uniforms.end())
      uniforms.emplace(name, PlainUniform{found->first, {glsl::BaseType::Float}, found->second});
    return "";
  });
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

ManifestPort makeManifestPort(const Shader& shader, const MediaLibrary& media,
                              std::optional<GlslVersion> version) {
  ManifestPort ported{creditOf(shader)};
  const Shader converted =
      withMediaBeside(asShadertoyShader(shader, Destination::CustomHost), media, ported.media);
  OrderedJson entries;
  for (const PassKind kind : kRunningOrder) {
    for (const Pass& pass : converted.passes) {
      if (pass.kind != kind) continue;
      const std::string heading = ported.credit.comment() +
                                  commentLine(fmt::format("The {} pass, ported by mainimage.", nameOf(pass)));
      PlainPass plain = plainPassOf(converted, pass, heading, {version});
      const std::string file = fs::path(folder::fileNameOf(pass)).replace_extension(".frag").string();
      ported.passes.push_back({nameOf(pass), kind, file, std::move(plain.text)});
      for (const PlainUniform& uniform : plain.uniforms) ported.uniforms.emplace(uniform.name, uniform);
      listSizeUniforms(converted, pass.target, ported.uniforms);
      entries.push_back(entryOf(pass, file));
      ported.hasChannels |= entries.back().contains("channels");
    }
  }
  OrderedJson& json = ported.manifest = {
      {"format", manifest::kFormat}, {"version", manifest::kVersion}, {"title", ported.credit.title}};
  if (!ported.credit.author.empty()) json["author"] = ported.credit.author;
  if (!ported.credit.url.empty()) json["id"] = shader.info.id;
  json["licence"] = ported.credit.licence;
  for (const auto& [name, uniform] : ported.uniforms) {
    const std::string source = shadertoySourceOf(uniform);
    if (source != name)
      json["uniforms"][name] = source.empty() ? OrderedJson(uniform.binding.constant) : OrderedJson(source);
  }
  json["passes"] = std::move(entries);
  return ported;
}

std::string textOfManifest(const OrderedJson& manifest) {
  return indented(manifest, "") + '\n';
}

std::string shadertoySourceOf(const PlainUniform& uniform) {
  if (uniform.binding.semantic == UniformSemantic::Constant) return "";
  const std::string name = shadertoyNameOf(uniform.binding);
  return name.empty() ? uniform.name : name;
}

Shader withMediaBeside(const Shader& shader, const MediaLibrary& media, PortFiles& files) {
  const auto beside = [](const fs::path& path) { return "media/" + path.filename().string(); };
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
