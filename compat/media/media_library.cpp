#include "compat/media/media_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compat/base/files.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string describeMissing(const Channel& channel) {
  const StockAsset* stock = findStockByPath(channel.media.path);
  const char* faces = channel.kind == ChannelKind::CubemapFile ? " or one of its faces _1 to _5" : "";
  if (stock == nullptr) return fmt::format("cannot find {}{}", channel.media.path, faces);
  return fmt::format("cannot find {}{}, the site's \"{}\"; name a folder that holds it with --media",
                     stock->file, faces, stock->name);
}

}  // namespace

MediaLibrary MediaLibrary::forUser(std::vector<fs::path> folders) {
  if (const fs::path data = dataFolder(); !data.empty()) folders.push_back(data / "media");
  return MediaLibrary(std::move(folders));
}

std::vector<fs::path> MediaLibrary::find(const Shader& shader, const Channel& channel) const {
  std::vector<MediaName> names = {channel.media};
  const StockAsset* stock = findStockByPath(channel.media.path);
  if (stock != nullptr && !channel.media.chosenByUser) names.push_back({sitePathOf(*stock)});

  const int count = channel.kind == ChannelKind::CubemapFile ? 6 : 1;
  for (const MediaName& name : names) {
    std::vector<fs::path> files;
    for (int face = 0; face < count; ++face) {
      if (auto file = findFile(shader, {cubemapFace(name.path, face).string(), name.chosenByUser}))
        files.push_back(*file);
    }
    if (std::ssize(files) == count) return files;
  }
  return {};
}

std::optional<fs::path> MediaLibrary::findFile(const Shader& shader, const MediaName& name) const {
  const fs::path path = name.path;
  if (name.chosenByUser) return isFile(path) ? std::optional(path) : std::nullopt;
  const auto ownFile = [&](const fs::path& relative) {
    const std::optional<fs::path> file = confinedPath(shader.folder, relative);
    return file && isFile(*file) ? file : std::nullopt;
  };
  if (auto file = path.is_relative() ? ownFile(path) : std::nullopt) return file;
  for (const fs::path& folder : folders_) {
    if (isFile(folder / path.filename())) return folder / path.filename();
  }
  return ownFile(path.filename());
}

Diagnostics MediaLibrary::listMissing(const Shader& shader) const {
  Diagnostics missing;
  std::set<MediaName> seen;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind) || !seen.insert(channel.media).second || !find(shader, channel).empty())
        continue;
      missing.push_back({Severity::Warning, "missing-media", describeMissing(channel), nameOf(pass)});
    }
  }
  return missing;
}

bool needsFile(ChannelKind kind) {
  return kind == ChannelKind::Texture || kind == ChannelKind::CubemapFile || kind == ChannelKind::Volume ||
         kind == ChannelKind::Music || kind == ChannelKind::Video;
}

fs::path cubemapFace(const fs::path& first, int face) {
  if (face == 0) return first;
  std::string stem = first.stem().string();
  if (stem.ends_with("_0")) stem.resize(stem.size() - 2);
  return first.parent_path() / fmt::format("{}_{}{}", stem, face, first.extension().string());
}

std::optional<fs::path> confinedPath(const fs::path& folder, const fs::path& relative) {
  std::error_code error;
  const fs::path root = fs::canonical(folder, error);
  if (error || relative.string().find('\0') != std::string::npos) return std::nullopt;
  const fs::path path = fs::weakly_canonical(root / relative, error);
  const bool isInside = !error && std::ranges::mismatch(root, path).in1 == root.end();
  return isInside ? std::optional(path) : std::nullopt;
}

}  // namespace mainimage
