#include "compat/formats/shadertoy/shadertoy.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include <absl/strings/escaping.h>
#include <span>
#include "compat/base/json.h"
#include "compat/base/limits.h"
#include "compat/formats/common/channels.h"
#include "compat/formats/shadertoy/ids.h"
#include "compat/media/stock_media.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace {

/// Shadertoy keeps one wrap mode for each buffer: that of the last input that names it.
using BufferWraps = std::array<Wrap, kBufferCount>;

/// Replaces the samplers that a file asks for by those that Shadertoy really uses.
void applySamplerRules(Pass& pass, const BufferWraps& wraps) {
  for (Channel& channel : pass.channels) {
    channel.sampler = usableSampler(channel);
    if (channel.kind == ChannelKind::Buffer) channel.sampler.wrap = wraps[channel.buffer];
    if (channel.kind != ChannelKind::Buffer && channel.kind != ChannelKind::CubeBuffer) continue;
    // The filter is a setting of the buffer's texture, so the last channel that reads it decides.
    for (Channel& earlier : std::span(pass.channels.data(), &channel)) {
      if (earlier.kind == channel.kind && earlier.buffer == channel.buffer)
        earlier.sampler.filter = channel.sampler.filter;
    }
  }
}

template <typename... Arguments>
[[noreturn]] void failJson(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError("bad-shader-json", fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Returns the value of the first of `keys` that `object` has, or else null.
const Json& member(const Json& object, std::initializer_list<const char*> keys) {
  static const Json none;
  for (const char* key : keys) {
    if (const auto found = object.find(key); found != object.end() && !found->is_null()) return *found;
  }
  return none;
}

/// Ids and channels are strings in some files and numbers in others.
std::string asText(const Json& value) {
  if (value.is_number()) return fmt::format("{}", value.get<double>());  // Some tools write 257 as 257.0.
  return value.is_string() ? value.get<std::string>() : "";
}

std::string textAt(const Json& object, std::initializer_list<const char*> keys) {
  return asText(member(object, keys));
}

int bufferWithId(const std::string& id, const char* user) {
  const auto* found =
      std::ranges::find_if(kBufferIds, [&](const ShadertoyId& known) { return known.matches(id); });
  if (found == kBufferIds.end())
    failJson("{} has the id \"{}\", which does not belong to Buffer A to D.", user, id);
  return static_cast<int>(found - kBufferIds.begin());
}

Sampler readSampler(const Json& sampler, ChannelKind kind) {
  // Old files have no samplers, and get the ones that Shadertoy used at the time.
  if (!sampler.is_object()) {
    if (kind == ChannelKind::Texture || kind == ChannelKind::Volume) return {Filter::Mipmap, Wrap::Repeat};
    return {Filter::Linear, Wrap::Clamp, kind == ChannelKind::Video || kind == ChannelKind::Webcam};
  }
  const std::string filter = textAt(sampler, {"filter"});
  return {.filter = filter == "mipmap"   ? Filter::Mipmap
                    : filter == "linear" ? Filter::Linear
                                         : Filter::Nearest,
          .wrap = textAt(sampler, {"wrap"}) == "clamp" ? Wrap::Clamp : Wrap::Repeat,
          .flip = textAt(sampler, {"vflip"}) == "true"};
}

void readMedia(Channel& channel, const std::string& path, const std::string& id) {
  const StockAsset* byId = findStockById(id);
  const StockAsset* byPath = findStockByPath(path);
  channel.media.path = path.empty() && byId != nullptr ? shadertoyPathOf(*byId) : path;
  // Shadertoy identifies stock media by id, but the oldest files numbered their textures differently.
  const StockAsset* stock = byId == nullptr || path.starts_with("/presets/") ? byPath : byId;
  channel.redOnly = channel.kind == ChannelKind::Texture && stock != nullptr && stock->channels == 1;
}

Channel readChannel(const Json& input) {
  const std::string word = textAt(input, {"ctype", "type"});
  const std::string id = textAt(input, {"id"});
  const auto* type = std::ranges::find(kInputTypes, word, &InputType::first);
  if (type == kInputTypes.end()) failJson("An input has the unknown type \"{}\".", word);

  Channel channel{.kind = type->second, .sampler = readSampler(member(input, {"sampler"}), type->second)};
  if (channel.kind == ChannelKind::Buffer) {
    channel.buffer = bufferWithId(id, "A buffer input");
  } else if (channel.kind == ChannelKind::CubemapFile && kCubeBufferId.matches(id)) {
    channel.kind = ChannelKind::CubeBuffer;
  } else if (channel.kind != ChannelKind::Keyboard && channel.kind != ChannelKind::Microphone &&
             channel.kind != ChannelKind::Webcam) {  // The paths of these three are only icons.
    readMedia(channel, textAt(input, {"src", "filepath"}), id);
  }
  return channel;
}

/// A browser accepts a NUL in a comment, but a program that reads a port as a C string would stop there.
std::string codeOf(const Json& pass) {
  std::string code = textAt(pass, {"code"});
  std::ranges::replace(code, '\0', ' ');
  return code;
}

Pass readPass(const Json& json, const std::string& type, BufferWraps& wraps) {
  Pass pass;
  if (type == "buffer") {
    const Json& outputs = member(json, {"outputs"});
    pass.kind = PassKind::Buffer;
    pass.buffer =
        bufferWithId(outputs.empty() ? "" : textAt(outputs.front(), {"id"}), "The output of a buffer pass");
  } else if (type == "cubemap" || type == "sound") {
    pass.kind = type == "sound" ? PassKind::Sound : PassKind::Cubemap;
  } else if (type != "image") {
    failJson("A pass has the unknown type \"{}\".", type);
  }
  pass.code = {{nameOf(pass), codeOf(json)}};
  for (const Json& input : member(json, {"inputs"})) {
    const std::string number = textAt(input, {"channel"});
    if (number.size() != 1 || number[0] < '0' || number[0] >= '0' + kChannelCount) {
      failJson("An input of {} has the channel \"{}\". The channels are 0 to 3.", nameOf(pass), number);
    }
    const Channel& channel = pass.channels[number[0] - '0'] = readChannel(input);
    if (channel.kind == ChannelKind::Buffer) wraps[channel.buffer] = channel.sampler.wrap;
  }
  return pass;
}

ShaderInfo readInfo(const Json& info) {
  ShaderInfo result = {textAt(info, {"id"}), textAt(info, {"name"}), textAt(info, {"username"}),
                       textAt(info, {"description"})};
  for (const Json& tag : member(info, {"tags"})) result.tags.push_back(asText(tag));
  return result;
}

EmbeddedMedia readEmbeddedMedia(const Json& json) {
  const auto ours = json.find("mainimage");
  if (ours == json.end()) return {};
  const bool isKnown = ours->contains("version") && ours->at("version") == kEmbeddingVersion &&
                       ours->contains("media") && ours->at("media").is_object();
  if (!isKnown) {
    throw InputError(
        "bad-shader-json",
        fmt::format(
            "The embedded media does not have the layout of version {}. A newer mainimage may read it.",
            kEmbeddingVersion));
  }
  EmbeddedMedia media;
  for (const auto& [path, text] : ours->at("media").items()) {
    std::string bytes;
    if (!text.is_string() || !absl::Base64Unescape(text.get_ref<const std::string&>(), &bytes) ||
        bytes.empty()) {
      throw InputError("bad-media", fmt::format("The embedded copy of {} is damaged: it is not Base64.",
                                                describeMedia(path)));
    }
    media[path] = std::make_shared<const EmbeddedFile>(std::move(bytes));
  }
  return media;
}

Shader readShader(const Json& json, const Origin& origin) {
  const Json& passes = member(json, {"renderpass"});
  if (!passes.is_array()) failJson("This JSON is not a Shadertoy shader: it has no \"renderpass\" list.");
  if (passes.size() > limits::kMaxPasses)
    failJson("A shader may have at most {} passes.", limits::kMaxPasses);
  if (const std::string version = textAt(json, {"ver"}); !version.empty() && version != "0.1")
    failJson("The shader has version \"{}\", and only 0.1 is known.", version);

  Shader shader{.info = readInfo(member(json, {"info"})), .folder = origin.folder};
  BufferWraps wraps{};
  const auto has = [&](const std::string& name) {
    return std::ranges::any_of(shader.passes, [&](const Pass& pass) { return nameOf(pass) == name; });
  };
  for (const Json& entry : passes) {
    if (!member(entry, {"code"}).is_string()) failJson("A pass has no \"code\" text.");
    const std::string type = textAt(entry, {"type"});
    if (type == "common") {
      shader.common.push_back({"Common", codeOf(entry)});
      continue;
    }
    Pass pass = readPass(entry, type.empty() && passes.size() == 1 ? "image" : type, wraps);
    if (has(nameOf(pass))) failJson("The shader has two passes for {}.", nameOf(pass));
    shader.passes.push_back(std::move(pass));
  }
  if (!has("Image")) failJson("The shader has no Image pass.");
  for (Pass& pass : shader.passes) applySamplerRules(pass, wraps);
  shader.embedded = readEmbeddedMedia(json);
  return shader;
}

void findShaders(const Json& json, std::vector<const Json*>& shaders) {
  if (json.is_array()) {
    for (const Json& element : json) findShaders(element, shaders);
  } else if (const Json& wrapped = member(json, {"Shader", "shaders"}); !wrapped.is_null()) {
    findShaders(wrapped, shaders);
  } else {
    shaders.push_back(&json);
  }
}

}  // namespace

Collection readShadertoyJson(std::string_view text, const Origin& origin) {
  std::size_t valueCount = 0;
  return readShadertoyJson(text, origin, valueCount);
}

Collection readShadertoyJson(std::string_view text, const Origin& origin, std::size_t& valueCount) {
  const auto root = std::make_shared<const Json>(parseJson(text, valueCount));
  if (const std::string error = textAt(*root, {"Error"}); !error.empty()) {
    throw InputError("api-error",
                     fmt::format("This is not a shader but an error from Shadertoy's API: \"{}\".", error));
  }
  std::vector<const Json*> shaders;
  findShaders(*root, shaders);
  if (std::ranges::none_of(shaders, [](const Json* json) { return json->contains("renderpass"); }))
    failJson("This JSON holds no Shadertoy shader: it has no \"renderpass\" list.");
  const auto shared = std::make_shared<const Origin>(origin);  // There may be millions of entries.
  Collection collection;
  for (const Json* json : shaders) {
    collection.entries.emplace_back([root, json, shared] { return readShader(*json, *shared); });
  }
  return collection;
}

}  // namespace mainimage
