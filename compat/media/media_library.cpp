#include "compat/media/media_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "compat/os/input_protection.h"
#include "compat/os/paths.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool isHidden(const fs::path& relative) {
  return std::ranges::any_of(relative, [](const fs::path& part) {
    return part.string().starts_with('.') && part != "." && part != "..";
  });
}

/// Returns the stock image or volume that a channel names, if it is of the channel's kind.
const StockAsset* staticStockOf(const Channel& channel) {
  const StockAsset* stock = findStockByPath(channel.media.path);
  if (stock == nullptr) stock = findBonzomaticTexture(channel.media.path);
  return stock != nullptr && stock->kind == channel.kind && stock->width > 0 ? stock : nullptr;
}

std::string describeStock(const StockAsset& stock) {
  return findBonzomaticTexture(stock.id) != nullptr ? fmt::format("Bonzomatic's {}", stock.id)
                                                    : fmt::format("Shadertoy's \"{}\"", stock.name);
}

std::string describeMissing(const Channel& channel) {
  const StockAsset* stock = findStockByPath(channel.media.path);
  if (stock == nullptr) stock = findBonzomaticTexture(channel.media.path);
  const char* faces = channel.kind == ChannelKind::CubemapFile ? " or one of its faces _1 to _5" : "";
  if (isHidden(channel.media.path) && !channel.media.chosenByUser)
    return fmt::format("{} is hidden, and a shader may not read hidden files.", channel.media.path);
  if (stock == nullptr) {
    const bool leavesFolder = fs::path(channel.media.path).lexically_normal().string().starts_with("..");
    return fmt::format("Cannot find {}{}.{}", channel.media.path, faces, leavesFolder ? kRootAdvice : "");
  }
  return fmt::format(
      "Cannot find {}{}, which is {}. Pass a folder that holds it with --media{}.", stock->file, faces,
      describeStock(*stock),
      staticStockOf(channel) != nullptr ? ", or use a generated replacement with --stand-ins" : "");
}

std::string describeStandIn(const StockAsset& stock) {
  return fmt::format(
      "A generated stand-in replaces {}, so the image differs from the original. To use the "
      "real file, pass a folder that holds {} with --media.",
      describeStock(stock), stock.file);
}

}  // namespace

MediaLibrary MediaLibrary::forUser(std::vector<fs::path> folders) {
  MediaLibrary library(std::move(folders));
  if (const fs::path data = dataFolder(); !data.empty()) library.userFolder_ = data / "media";
  return library;
}

MediaLibrary MediaLibrary::withStandIns() const {
  MediaLibrary library = *this;
  library.allowsStandIns_ = true;
  return library;
}

std::vector<fs::path> MediaLibrary::find(const Shader& shader, const Channel& channel) const {
  std::vector<fs::path> paths;
  for (const FileLocation& location : locate(shader, channel))
    paths.push_back(location.embedded != nullptr ? location.embedded->path() : location.path);
  return paths;
}

std::vector<MediaFile> MediaLibrary::read(const Shader& shader, const Channel& channel) const {
  std::vector<MediaFile> files;
  for (const FileLocation& location : locate(shader, channel)) {
    const bool isTrusted = location.embedded != nullptr || channel.media.chosenByUser;
    if (!isTrusted && !canFeed(detectMediaFormatOfFile(location.path), channel.kind)) {
      const char* expected = channel.kind == ChannelKind::Music    ? "audio"
                             : channel.kind == ChannelKind::Video  ? "a video"
                             : channel.kind == ChannelKind::Volume ? "a volume"
                                                                   : "an image";
      throw InputError(
          "bad-media",
          fmt::format("The shader uses {} as {}, but that file is damaged or holds something else.",
                      location.path.filename().string(), expected));
    }
    files.push_back({location.path.filename().string(),
                     location.embedded != nullptr ? location.embedded->bytes() : readFile(location.path)});
  }
  return files;
}

void MediaLibrary::protectFilesOf(const Shader& shader) const {
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      for (const FileLocation& location : locate(shader, channel)) {
        if (location.embedded == nullptr) protectInput(location.path);
      }
    }
  }
}

bool MediaLibrary::has(const Shader& shader, const Channel& channel) const {
  return !locate(shader, channel).empty();
}

const StockAsset* MediaLibrary::standInFor(const Channel& channel) const {
  return allowsStandIns_ ? staticStockOf(channel) : nullptr;
}

Diagnostics MediaLibrary::listMissing(const Shader& shader) const {
  Diagnostics missing;
  std::set<std::pair<ChannelKind, MediaName>> seen;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind) || !seen.emplace(channel.kind, channel.media).second ||
          has(shader, channel))
        continue;
      if (const StockAsset* stock = standInFor(channel)) {
        missing.push_back({Severity::Warning, "stand-in", describeStandIn(*stock), nameOf(pass)});
      } else {
        missing.push_back({Severity::Warning, "missing-media", describeMissing(channel), nameOf(pass)});
      }
    }
  }
  return missing;
}

void MediaLibrary::requireAll(const Shader& shader) const {
  Diagnostics missing = listMissing(shader);
  std::erase_if(missing, [](const Diagnostic& diagnostic) { return diagnostic.id == "stand-in"; });
  for (Diagnostic& diagnostic : missing) diagnostic.severity = Severity::Error;
  if (!missing.empty()) throw InputError(missing);
}

std::vector<MediaLibrary::FileLocation> MediaLibrary::locate(const Shader& shader,
                                                             const Channel& channel) const {
  std::vector<MediaName> names = {channel.media};
  const StockAsset* stock = findStockByPath(channel.media.path);
  if (stock != nullptr && !channel.media.chosenByUser) names.push_back({shadertoyPathOf(*stock)});
  // Shadertoy stores each video and audio file in a second format too, and falls back to that.
  if (!channel.media.chosenByUser &&
      (channel.kind == ChannelKind::Video || channel.kind == ChannelKind::Music)) {
    const char* extension = channel.kind == ChannelKind::Video ? ".mp4" : ".ogg";
    names.push_back({fs::path(channel.media.path).replace_extension(extension).string()});
  }

  const int count = fileCountOf(channel.kind);
  for (const MediaName& name : names) {
    std::vector<FileLocation> locations;
    for (int face = 0; face < count; ++face) {
      if (auto location = locateFile(shader, {cubemapFace(name.path, face).string(), name.chosenByUser}))
        locations.push_back(*location);
    }
    if (std::ssize(locations) == count) return locations;
  }
  return {};
}

std::optional<MediaLibrary::FileLocation> MediaLibrary::locateFile(const Shader& shader,
                                                                   const MediaName& name) const {
  const fs::path path = name.path;
  if (name.chosenByUser) return isFile(path) ? std::optional(FileLocation{path}) : std::nullopt;
  if (const auto found = shader.embedded.find(name.path); found != shader.embedded.end())
    return FileLocation{path, found->second.get()};
  const auto ownFile = [&](const fs::path& relative) {
    const std::optional<fs::path> file = confinedPath(shader.folder, relative, shader.root);
    return file && isFile(*file) ? std::optional(FileLocation{*file}) : std::nullopt;
  };
  if (auto file = path.is_relative() ? ownFile(path) : std::nullopt) return file;
  const fs::path base = path.filename();
  if (isHidden(base) || !isOrdinaryName(base.string())) return std::nullopt;
  for (const fs::path& folder : folders_) {
    if (isFile(folder / base)) return FileLocation{folder / base};
  }
  if (auto file = ownFile(base)) return file;
  return !userFolder_.empty() && isFile(userFolder_ / base) ? std::optional(FileLocation{userFolder_ / base})
                                                            : std::nullopt;
}

bool needsFile(ChannelKind kind) {
  return kind == ChannelKind::Texture || kind == ChannelKind::CubemapFile || kind == ChannelKind::Volume ||
         kind == ChannelKind::Music || kind == ChannelKind::Video;
}

int fileCountOf(ChannelKind kind) {
  return kind == ChannelKind::CubemapFile ? 6 : 1;
}

fs::path cubemapFace(const fs::path& first, int face) {
  if (face == 0) return first;
  std::string stem = first.stem().string();
  if (stem.ends_with("_0")) stem.resize(stem.size() - 2);
  return fs::path(first).replace_filename(fmt::format("{}_{}{}", stem, face, first.extension().string()));
}

std::optional<fs::path> confinedPath(const fs::path& folder, const fs::path& relative, const fs::path& root) {
  const fs::path start = realPath(folder);
  const std::optional<fs::path> path = start.empty() ? std::nullopt : resolveUntrustedPath(start, relative);
  if (!path || isHidden(normalPath(start / relative).lexically_relative(start))) return std::nullopt;
  const auto isVisibleIn = [&](const fs::path& top) {
    return !top.empty() && isBelow(*path, top) && !isHidden(path->lexically_relative(top));
  };
  return isVisibleIn(start) || isVisibleIn(realPath(root)) ? path : std::nullopt;
}

}  // namespace mainimage
