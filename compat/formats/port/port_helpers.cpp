#include "compat/formats/port/port_helpers.h"

#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/str_join.h>
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/media/stock_media.h"
#include "compat/model/licence.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxFileNameLength = 100;

/// Assigns file names to media. They are unique even where a file system ignores case.
class MediaNames {
 public:
  /// Returns `preferred`, or a numbered variant if another file has that name. A missing file has no faces.
  fs::path claim(const fs::path& preferred, const std::vector<MediaFile>& faces) {
    fs::path name = preferred;
    for (int number = 2; !isFree(name, faces); ++number)
      name = fmt::format("{}-{}{}", preferred.stem().string(), number, preferred.extension().string());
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
  static const Pattern unsafe(R"([^\w.]+)");
  std::string name = unsafe.replace(decodeText(text), "-");
  name.erase(0, name.find_first_not_of(".-"));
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
      const std::string preferred =
          safeFileName(old.stem().string(), "file") + '.' + safeFileName(old.extension().string(), "dat");
      const fs::path name = names.claim(stock == nullptr ? preferred : stock->file, faces);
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
  return absl::StrJoin(code, "\n", [](std::string* text, const CodePiece& piece) { *text += piece.text; });
}

std::string describeChannel(const Channel& channel) {
  if (channel.kind == ChannelKind::Unbound) return "Unbound: it samples (0, 0, 0, 1)";
  if (channel.kind == ChannelKind::Keyboard) return "256 key codes by 3 rows: held, just pressed, toggled";
  const nlohmann::ordered_json json = manifest::channelToJson(channel);
  const std::string shown = json.value(needsFile(channel.kind) ? "file" : "pass", json.value("type", ""));
  return fmt::format("{}: {}, {}{}{}", shown, json.value("filter", ""), json.value("wrap", ""),
                     channel.sampler.flip ? ", bottom row first" : "", channel.redOnly ? ", red only" : "");
}

std::string fillTemplate(std::string_view text, const TemplateValues& values) {
  static const Pattern placeholder(R"(\{\{(\w+)\}\})");
  return placeholder.replace(text, [&](const Match& match) {
    const auto value = values.find(match[1]);
    return value == values.end() ? "" : value->second;
  });
}

void refuse(const Pass& pass, const std::string& reason) {
  throw InputError(
      {{.id = "cannot-port", .message = "This shader cannot be ported. " + reason, .pass = nameOf(pass)}});
}

void requireFormula(const Pass& pass, const std::string& name, const UniformBinding& binding) {
  if (binding.semantic == UniformSemantic::PerFrame)
    refuse(pass, fmt::format("The uniform {} has a value for each frame. Give it a single value.", name));
}

std::string Credit::comment() const {
  std::string lines = commentLine(fmt::format("\"{}\"{}{}", title, author.empty() ? "" : " by ", author));
  if (!url.empty()) lines += commentLine(url);
  return lines + commentLine("Licence: " + licence);
}

Credit creditOf(const Shader& shader) {
  constexpr std::size_t kMaxCreditLength = 200;
  static const Pattern shaderId(R"(\A[0-9A-Za-z]{6}\z)");
  const ShaderInfo& info = shader.info;
  return {printable(info.title.empty() ? "Untitled" : info.title, kMaxCreditLength),
          printable(info.author, kMaxCreditLength),
          shaderId.isIn(info.id) ? "https://www.shadertoy.com/view/" + info.id : "",
          describe(licenceOf(shader))};
}

std::string commentLine(std::string_view text) {
  // JavaScript and C# have extra line breaks, and a final backslash would continue the comment.
  static const Pattern unsafe(R"([\x{85}\x{2028}\x{2029}]|[\\\s]+\z)");
  const std::string line = unsafe.replace(printable(text), "");
  return line.empty() ? "//\n" : "// " + line + '\n';
}

}  // namespace mainimage
