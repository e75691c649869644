#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "compat/base/diagnostic.h"
#include "player/kiosk/playlist/playlist.h"

namespace mainimage::kiosk {

/// Keeps a playlist up to date with its source: a playlist file, a folder or a shader. It polls, because
/// inotify sees neither a USB stick that is mounted later nor what another machine writes to a share.
class PlaylistWatcher {
 public:
  /// `settings` apply unless `source` is a playlist file. `lastGoodText` is used while that file is broken.
  explicit PlaylistWatcher(std::filesystem::path source, PlaylistSettings settings = {},
                           std::string lastGoodText = "");

  /// Polls the disk. Returns whether playlist() or problems() have changed.
  bool refresh();

  /// Its entries name files, never folders.
  [[nodiscard]] const Playlist& playlist() const { return playlist_; }
  /// An error among these means that the source is unusable, and playlist() is the last good one.
  [[nodiscard]] const Diagnostics& problems() const { return problems_; }
  /// Throws InputError if problems() contains an error.
  void checkUsable() const;

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  [[nodiscard]] const std::string& lastGoodText() const { return lastGoodText_; }

 private:
  struct Listing {
    FileStamps stamps;  // For every file below the folder.
    std::vector<std::filesystem::path> shaders;
  };

  void readSource();

  std::filesystem::path source_;
  std::string lastGoodText_;
  std::optional<std::string> sourceStamp_;
  Diagnostics sourceErrors_;
  Playlist unexpanded_;  // Its entries may name folders.
  std::map<std::string, Listing> listings_;
  Playlist playlist_;
  Diagnostics problems_;
};

}  // namespace mainimage::kiosk
