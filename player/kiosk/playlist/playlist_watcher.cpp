#include "player/kiosk/playlist/playlist_watcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

fs::path resolveLinks(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored) ? realPath(path) : path;
}

FileStamps stampsBelow(const fs::path& folder) {
  FileStamps stamps;
  for (const fs::path& file : listFilesBelow(folder, kMaxPlaylistItems))
    stamps[file.string()] = fileStamp(file);
  return stamps;
}

std::vector<fs::path> shadersIn(const fs::path& folder) try {
  return listShaderFiles(folder);
} catch (const std::exception&) {
  return {};  // The caller reports a folder without shaders.
}

}  // namespace

PlaylistWatcher::PlaylistWatcher(fs::path source, PlaylistSettings settings, std::string lastGoodText)
    : source_(std::move(source)), lastGoodText_(std::move(lastGoodText)), unexpanded_{std::move(settings)} {
  try {
    if (!lastGoodText_.empty()) unexpanded_ = parsePlaylist(lastGoodText_, resolveLinks(source_));
  } catch (const InputError&) {
    lastGoodText_.clear();
  }
  refresh();
}

bool PlaylistWatcher::refresh() {
  readSource();
  Playlist playlist{unexpanded_.settings};
  Diagnostics problems = sourceErrors_;
  for (PlaylistEntry entry : unexpanded_.entries) {
    const std::string name = entry.spec.file;
    std::error_code ignored;
    std::vector<fs::path> files;
    if (fs::is_directory(name, ignored)) {
      Listing& listing = listings_[name];
      // Listing reads the files to tell shaders from their includes, so it is repeated only after a change.
      if (FileStamps stamps = stampsBelow(name); stamps != listing.stamps)
        listing = {std::move(stamps), shadersIn(name)};
      files = listing.shaders;
    } else if (fs::exists(name, ignored)) {
      files = {name};
    }
    if (files.empty())
      problems.push_back({Severity::Warning, "no-shader", fmt::format("There is no shader at {}.", name)});
    files.resize(std::min(files.size(), kMaxPlaylistItems - playlist.entries.size()));
    for (const fs::path& file : files) {
      entry.spec.file = file.string();
      playlist.entries.push_back(entry);
    }
  }
  const bool isSame =
      playlist == playlist_ && std::ranges::equal(problems, problems_, {}, describe, describe);
  playlist_ = std::move(playlist);
  problems_ = std::move(problems);
  return !isSame;
}

void PlaylistWatcher::checkUsable() const {
  if (!sourceErrors_.empty()) throw InputError(sourceErrors_);
}

void PlaylistWatcher::readSource() {
  const std::string stamp = fileStamp(source_);
  // An error can go away without a change of the stamp, as when permissions are fixed.
  if (stamp == std::exchange(sourceStamp_, stamp) && sourceErrors_.empty()) return;
  sourceErrors_.clear();
  try {
    if (stamp.empty())
      throw InputError("unreadable", fmt::format("There is no file or folder {}.", source_.string()));
    std::error_code ignored;
    if (fs::is_directory(source_, ignored)) lastGoodText_.clear();
    if (lastGoodText_.empty() && !isPlaylistFile(resolveLinks(source_))) {
      unexpanded_.entries = {{.spec = {source_.string()}}};
      return;
    }
    std::string text = readPlaylistText(source_);
    unexpanded_ = parsePlaylist(text, resolveLinks(source_));
    listings_.clear();
    lastGoodText_ = std::move(text);
  } catch (const InputError& error) {
    sourceErrors_ = error.diagnostics();
  }
}

}  // namespace mainimage::kiosk
