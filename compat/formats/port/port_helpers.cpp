#include "compat/formats/port/port_helpers.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/media/stock_media.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxFileNameLength = 100;

/// Gives out names for media, which differ also where a file system ignores case.
class MediaNames {
 public:
  /// `wish`, or a variant of it if one of its faces is another file's name. A missing file has no faces.
  fs::path claim(const fs::path& wish, const std::vector<MediaFile>& faces) {
    fs::path name = wish;
    for (int number = 2; !isFree(name, faces); ++number)
      name = fmt::format("{}-{}{}", wish.stem().string(), number, wish.extension().string());
    for (int face = 0; face < std::ssize(faces); ++face) bytes_[keyOf(name, face)] = faces[face].bytes;
    bytes_.try_emplace(keyOf(name, 0));
    return name;
  }

 private:
  static std::string keyOf(const fs::path& name, int face) { return lowercase(cubemapFace(name, face)); }

  [[nodiscard]] bool isFree(const fs::path& name, const std::vector<MediaFile>& faces) const {
    for (int face = 0; face == 0 || face < std::ssize(faces); ++face) {
      const auto taken = bytes_.find(keyOf(name, face));
      if (taken != bytes_.end() && taken->second != (faces.empty() ? "" : faces[face].bytes)) return false;
    }
    return true;
  }

  std::map<std::string, std::string> bytes_;
};

}  // namespace

std::string safeFileName(std::string_view text, std::string_view ifEmpty) {
  std::string name;
  for (const char c : text) {
    const bool isPlain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    if (isPlain || (c == '.' && !name.empty())) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  name.erase(name.find_last_not_of(".-") + 1);
  if (name.size() > kMaxFileNameLength) name.erase(kMaxFileNameLength / 2, name.size() - kMaxFileNameLength);
  return name.empty() ? std::string(ifEmpty) : name;
}

std::string fileStemOf(const Shader& shader) {
  return safeFileName(shader.info.id, safeFileName(titleForFileNames(shader.info.title), "shader"));
}

Shader withMediaInside(const Shader& shader, const MediaLibrary& media) {
  Shader result = shader;
  result.folder.clear();
  result.embedded.clear();
  MediaNames names;
  for (Pass& pass : result.passes) {
    for (Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      std::vector<MediaFile> faces = media.read(shader, channel);
      const fs::path old = channel.media.path;
      const StockAsset* stock = findStockByPath(old);
      const std::string wish =
          safeFileName(old.stem().string(), "file") + '.' + safeFileName(old.extension().string(), "dat");
      const fs::path name = names.claim(stock == nullptr ? wish : stock->file, faces);
      channel.media = {stock != nullptr && name == stock->file ? shadertoyPathOf(*stock)
                                                               : "media/" + name.string()};
      for (int face = 0; face < std::ssize(faces); ++face) {
        result.embedded[cubemapFace(channel.media.path, face).string()] =
            std::make_shared<const EmbeddedFile>(std::move(faces[face].bytes));
      }
    }
  }
  return result;
}

std::string joinedText(const Code& code) {
  std::string text;
  for (const CodePiece& piece : code) text += (&piece == code.data() ? "" : "\n") + piece.text;
  return text;
}

std::string describeChannel(const Channel& channel) {
  if (channel.kind == ChannelKind::Unbound) return "Unbound: it samples (0, 0, 0, 1)";
  if (channel.kind == ChannelKind::Keyboard) return "256 key codes by 3 rows: held, just pressed, toggled";
  const nlohmann::ordered_json json = manifest::channelToJson(channel);
  const std::string shown = json.value(needsFile(channel.kind) ? "file" : "pass", json.value("type", ""));
  return fmt::format("{}: {}, {}{}{}", shown, json.value("filter", ""), json.value("wrap", ""),
                     channel.sampler.flip ? ", bottom row first" : "", channel.redOnly ? ", red only" : "");
}

std::string fillTemplate(std::string_view form, const TemplateValues& fillings) {
  static const Pattern gap(R"(\{\{(\w+)\}\})");
  return gap.replace(form, [&](const Match& match) {
    const auto filling = fillings.find(match[1]);
    return filling == fillings.end() ? "" : filling->second;
  });
}

void refuse(const Pass& pass, const std::string& reason) {
  throw InputError(
      {{.id = "cannot-port", .message = "this cannot be ported: " + reason, .pass = nameOf(pass)}});
}

void requireFormula(const Pass& pass, const std::string& name, const UniformBinding& binding) {
  if (binding.semantic == UniformSemantic::PerFrame)
    refuse(pass, fmt::format("the uniform {} has a list of values, one for each frame; give it a single one",
                             name));
}

}  // namespace mainimage
