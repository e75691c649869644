#include "player/gallery/places.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "compat/formats/shadertoy/downloader.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/devices/desktop.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kRecentFile = "recent.cbor";  // A file's name need not be UTF-8, which JSON requires.
constexpr std::size_t kMaxRecentShaders = 60;

/// The program lies beside them, or is installed in bin/, or is in a build folder of the source tree.
fs::path samplesFolder() {
  const SdlString programFolder(SDL_GetBasePath(), SDL_free);
  if (!programFolder) return {};
  std::error_code ignored;
  for (const char* relative : {"samples", "../share/mainimage/samples", "../samples", "../../samples"}) {
    const fs::path folder = fs::path(programFolder.get()) / relative;
    if (is_directory(folder, ignored)) return normalPath(folder);
  }
  return {};
}

PlaceContents contentsOfFolder(const fs::path& folder, bool includesSubfolders, const std::stop_token& stop) {
  FolderListing listing = browseFolder(folder, includesSubfolders, stop);
  PlaceContents contents{.folders = std::move(listing.subfolders)};
  for (const fs::path& file : listing.shaders) contents.sources.push_back({file.string()});
  return contents;
}

}  // namespace

PlaceContents listPlace(const Place& place, const std::stop_token& stop) {
  switch (place.kind) {
    case Place::Kind::Opened: return {{place.source}};
    case Place::Kind::Recent: return {recentShaders()};
    case Place::Kind::Fetched:
      return {contentsOfFolder(ShadertoyDownloader::forUser().shaderFolder(), false, stop).sources};
    case Place::Kind::Folder: return contentsOfFolder(place.source.path, place.includesSubfolders, stop);
    case Place::Kind::Samples: break;
  }
  const fs::path folder = samplesFolder();
  std::vector<ShaderAddress> samples = contentsOfFolder(folder, false, stop).sources;
  if (!folder.empty())
    std::ranges::move(contentsOfFolder(folder / "dialects", true, stop).sources, std::back_inserter(samples));
  return {std::move(samples)};
}

bool belongsToProgram(const fs::path& file) {
  return !file.empty() &&
         std::ranges::any_of(std::array{samplesFolder(), ShadertoyDownloader::forUser().shaderFolder()},
                             [&](const fs::path& folder) {
                               return !folder.empty() && isBelow(realPath(file), realPath(folder));
                             });
}

std::vector<ShaderAddress> recentShaders() try {
  if (stateFolder().empty()) return {};
  std::vector<ShaderAddress> shaders = Json::from_cbor(peekFile(stateFolder() / kRecentFile));
  std::error_code ignored;
  std::erase_if(shaders, [&](const ShaderAddress& each) { return !fs::is_regular_file(each.path, ignored); });
  return shaders;
} catch (const std::exception&) {
  return {};
}

void addRecentShader(const ShaderAddress& shader) try {
  std::vector<ShaderAddress> shaders = recentShaders();
  if (stateFolder().empty() || (!shaders.empty() && shaders.front() == shader)) return;
  std::erase(shaders, shader);
  shaders.insert(shaders.begin(), shader);
  shaders.resize(std::min(shaders.size(), kMaxRecentShaders));
  create_directories(stateFolder());
  writeFile(stateFolder() / kRecentFile, toCbor(shaders));
} catch (const std::runtime_error&) {
  // The list stays as it was.
}

}  // namespace mainimage
