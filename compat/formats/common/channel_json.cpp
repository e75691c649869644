#include "compat/formats/common/channel_json.h"

#include <fmt/ranges.h>
#include "compat/formats/common/channels.h"
#include "compat/media/media_format.h"
#include "compat/media/media_library.h"
#include "compat/model/size_formula.h"

namespace mainimage::manifest {
namespace {

// These are in the order of PixelFormat, without R8.
constexpr auto kBufferFormatWords = std::to_array<std::string_view>({"rgba8", "rgba16f", "rgba32f"});
// Each list is in the order of its enum.
constexpr auto kKindWords =
    std::to_array<std::string_view>({"none", "texture", "cubemap", "volume", "pass", "pass", "keyboard",
                                     "music", "stream", "microphone", "video", "webcam"});
constexpr auto kFilterWords = std::to_array<std::string_view>({"nearest", "linear", "mipmap"});
constexpr auto kWrapWords = std::to_array<std::string_view>({"clamp", "repeat", "mirror"});

ChannelKind kindOf(const JsonFields& fields) {
  if (!fields.has("type") && !fields.has("pass"))
    return channelKindOfExtension(fields.requiredText("file")).value_or(ChannelKind::Texture);
  return static_cast<ChannelKind>(
      fields.choice("type", kKindWords, static_cast<std::size_t>(ChannelKind::Buffer)));
}

}  // namespace

nlohmann::ordered_json channelToJson(const Channel& channel) {
  nlohmann::ordered_json json = {{"type", kKindWords.at(static_cast<std::size_t>(channel.kind))}};
  if (channel.kind == ChannelKind::Unbound) return json;
  if (channel.kind == ChannelKind::Buffer) json["pass"] = nameOf(Pass{PassKind::Buffer, channel.buffer});
  if (channel.kind == ChannelKind::CubeBuffer) json["pass"] = nameOf(Pass{PassKind::Cubemap});
  if (needsFile(channel.kind) || channel.kind == ChannelKind::MusicStream) json["file"] = channel.media.path;
  const Sampler& sampler = channel.sampler;
  json["filter"] = kFilterWords.at(static_cast<std::size_t>(sampler.filter));
  json["wrap"] = kWrapWords.at(static_cast<std::size_t>(sampler.wrap));
  if (sampler.mixed) {
    json["nearest"] = {{"enlarged", sampler.mixed->isMagNearest},
                       {"reduced", sampler.mixed->isMinNearest},
                       {"level", sampler.mixed->isMipNearest}};
  }
  if (sampler.flip) json["flip"] = true;
  if (channel.redOnly) json["redOnly"] = true;
  return json;
}

Channel channelFromJson(const Json& json, const std::string& where, const PassChannels& passes) {
  const JsonFields fields(json, where,
                          {"type", "pass", "file", "filter", "wrap", "nearest", "flip", "redOnly"});
  Channel channel{.kind = kindOf(fields)};
  if (channel.kind == ChannelKind::Buffer) {
    const auto found = passes.find(fields.requiredText("pass"));
    if (found == passes.end())
      fields.fail(fmt::format("There is no pass \"{}\" to read.", fields.text("pass")));
    channel = found->second;
  } else if (needsFile(channel.kind) || channel.kind == ChannelKind::MusicStream) {
    channel.media = {fields.requiredText("file")};
  }
  channel.sampler = {static_cast<Filter>(fields.choice("filter", kFilterWords, 1)),
                     static_cast<Wrap>(fields.choice("wrap", kWrapWords, 0)), fields.get("flip", false)};
  if (fields.has("nearest")) {
    const JsonFields nearest(json["nearest"], where, {"enlarged", "reduced", "level"});
    channel.sampler.mixed = {nearest.get("enlarged", false), nearest.get("reduced", false),
                             nearest.get("level", false)};
  }
  channel.redOnly = fields.get("redOnly", false);
  return channel;
}

PassChannels shadertoyPassChannels() {
  PassChannels channels = {{nameOf(Pass{PassKind::Cubemap}), {ChannelKind::CubeBuffer}}};
  for (int buffer = 0; buffer < kMaxBuffers; ++buffer)
    channels[nameOf(Pass{PassKind::Buffer, buffer})] = {ChannelKind::Buffer, buffer};
  return channels;
}

nlohmann::ordered_json bufferToJson(const BufferSettings& buffer) {
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  if (!buffer.name.empty()) json["title"] = buffer.name;
  if (!buffer.width.empty()) json["width"] = buffer.width;
  if (!buffer.height.empty()) json["height"] = buffer.height;
  if (buffer.format != PixelFormat::Rgba32F)
    json["format"] = kBufferFormatWords.at(static_cast<std::size_t>(buffer.format) - 1);
  if (!buffer.isPersistent) json["persistent"] = false;
  return json;
}

BufferSettings bufferFromJson(const JsonFields& fields) {
  BufferSettings buffer{fields.text("title"), fields.textOrNumber("width"), fields.textOrNumber("height"),
                        static_cast<PixelFormat>(fields.choice("format", kBufferFormatWords, 2) + 1),
                        fields.get("persistent", true)};
  for (const std::string* formula : {&buffer.width, &buffer.height}) {
    try {
      if (!formula->empty()) (void)evaluateSize(*formula, [](std::string_view) { return 1.0; });
    } catch (const InputError& error) {
      fields.fail(error.diagnostics().front().message);
    }
  }
  return buffer;
}

JsonFields::JsonFields(const Json& object, std::string where, std::initializer_list<std::string_view> known)
    : object_(object), where_(std::move(where)) {
  if (!object.is_object()) fail("This must be a JSON object.");
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) == 0)
      fail(fmt::format("The key \"{}\" is unknown. The keys here are {}.", item.key(),
                       fmt::join(known.begin(), known.end(), ", ")));
  }
}

void JsonFields::fail(const std::string& message) const {
  throw InputError("bad-manifest", fmt::format("{}: {}", where_, message));
}

Json JsonFields::get(const char* key, const Json& absent) const {
  Json value = object_.value(key, absent);
  if (value.type() != absent.type()) fail(fmt::format("\"{}\" must be a JSON {}.", key, absent.type_name()));
  return value;
}

std::string JsonFields::textOrNumber(const char* key) const {
  return has(key) && object_[key].is_number() ? object_[key].dump() : text(key);
}

std::string JsonFields::requiredText(const char* key) const {
  std::string value = text(key);
  if (value.empty()) fail(fmt::format("The key \"{}\" is missing.", key));
  return value;
}

}  // namespace mainimage::manifest
