#include "compat/formats/port/port_helpers.h"

#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/str_join.h>
#include "compat/base/file_names.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/media/stock_media.h"
#include "compat/model/licence.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Returns `preferred`, or a numbered variant if `taken` has a different file of that name, and adds the
/// files to `taken`. `faces` holds one file, six for a cubemap, or none if the media is missing. Names are
/// compared without case, as on some file systems.
fs::path claimMediaName(const fs::path& preferred, const std::vector<MediaFile>& faces,
                        std::map<std::string, std::string>& taken) {
  for (int number = 1;; ++number) {
    fs::path name = number == 1 ? preferred.string()
                                : fmt::format("{}-{}{}", preferred.stem().string(), number,
                                              preferred.extension().string());
    std::map<std::string, std::string> own = {{lowercase(name.string()), ""}};
    for (int face = 0; face < std::ssize(faces); ++face)
      own[lowercase(cubemapFace(name, face).string())] = faces[face].bytes;
    const auto clashes = [&](const auto& file) {
      return taken.contains(file.first) && taken[file.first] != file.second;
    };
    if (std::ranges::any_of(own, clashes)) continue;
    taken.merge(own);
    return name;
  }
}

}  // namespace

std::string fileStemOf(const Shader& shader) {
  return safeFileName(shader.info.id, safeFileName(titleForFileNames(shader.info.title), "shader"));
}

Shader withMediaInside(const Shader& shader, const MediaLibrary& media) {
  Shader result = shader;
  result.folder.clear();
  result.embedded.clear();
  std::map<std::string, std::string> taken;
  for (Pass& pass : result.passes) {
    for (Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      std::vector<MediaFile> faces = media.read(shader, channel);
      const fs::path old = channel.media.path;
      const StockAsset* stock = findStockByPath(old);
      const std::string preferred =
          safeFileName(old.stem().string(), "file") + '.' + safeFileName(old.extension().string(), "dat");
      const fs::path name = claimMediaName(stock == nullptr ? preferred : stock->file, faces, taken);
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

void rejectBeyondShadertoy(const Shader& shader) {
  for (const Pass& pass : shader.passes) {
    if (channelCountOf(pass) > kChannelCount)
      failPort(pass, "It has {} channels, and this format has only {}.", channelCountOf(pass), kChannelCount);
    if (pass.kind != PassKind::Buffer) continue;
    if (pass.buffer >= kBufferCount) failPort(pass, "This format has only {} buffers.", kBufferCount);
    if (pass.target.isSized())
      failPort(pass, "{} has a size of its own, and this format's buffers have the window's.", titleOf(pass));
    // asShadertoyShader() makes a whole fragment shader round its colour as an 8-bit buffer would.
    if (pass.target.format != PixelFormat::Rgba32F &&
        !(pass.target.format == PixelFormat::Rgba8 && pass.host))
      failPort(pass, "{} does not hold 32-bit floats, as this format's buffers do.", titleOf(pass));
    if (!pass.target.isPersistent)
      failPort(pass, "{} is cleared in each frame, and this format's buffers are not.", titleOf(pass));
  }
}

void rejectPerFrameUniform(const Pass& pass, const std::string& name, const UniformBinding& binding) {
  if (binding.semantic == UniformSemantic::PerFrame)
    failPort(pass, "The uniform {} has a value for each frame. Give it a single value.", name);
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
