#include "compat/formats/shadertoy/shadertoy.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "compat/os/temporary_file.h"

namespace mainimage {
namespace {

constexpr int kEmbeddingVersion = 1;

}  // namespace

EmbeddedMedia readEmbeddedMedia(const Json& json) {
  const auto ours = json.find("mainimage");
  if (ours == json.end()) return {};
  const bool isKnown = ours->contains("version") && ours->at("version") == kEmbeddingVersion &&
                       ours->contains("media") && ours->at("media").is_object();
  if (!isKnown) {
    throw InputError(
        "bad-shader-json",
        fmt::format("the embedded media is not in the layout of version {}; a newer mainimage may "
                    "read it",
                    kEmbeddingVersion));
  }
  EmbeddedMedia media;
  for (const auto& [path, text] : ours->at("media").items()) {
    std::string bytes;
    if (!text.is_string() || !absl::Base64Unescape(text.get_ref<const std::string&>(), &bytes) ||
        bytes.empty()) {
      throw InputError("bad-media", fmt::format("the embedded copy of {} is damaged: it is not Base64",
                                                describeMedia(path)));
    }
    media[path] = std::make_shared<const EmbeddedFile>(std::move(bytes));
  }
  return media;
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
