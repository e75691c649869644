#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "compat/base/diagnostic.h"
#include "player/kiosk/playlist/playlist.h"

namespace mainimage::kiosk {

/// A playlist, a folder or a shader's file, as it is on the disk now. It is polled, since inotify sees
/// neither a stick that is mounted later nor what another machine writes to a share.
class PlaylistWatcher {
 public:
  /// `settings` apply if `source` is no playlist. `lastGoodText` stands in for a playlist that is broken.
  explicit PlaylistWatcher(std::filesystem::path source, PlaylistSettings settings = {},
                           std::string lastGoodText = "");

  /// Looks at the disk. Returns whether playlist() or problems() have changed.
  bool refresh();

  /// Its entries name files, never folders.
  [[nodiscard]] const Playlist& playlist() const { return playlist_; }
  /// An error means that the source cannot be used, so that playlist() is from the last that could.
  [[nodiscard]] const Diagnostics& problems() const { return problems_; }
  /// Throws InputError if there is such an error.
  void checkUsable() const;

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  [[nodiscard]] const std::string& lastGoodText() const { return lastGoodText_; }

 private:
  struct Listing {
    FileStamps stamps;  // Of all that is in the folder.
    std::vector<std::filesystem::path> shaders;
  };

  void readSource();
  [[nodiscard]] Listing list(const std::string& folder) const;

  std::filesystem::path source_;
  std::string lastGoodText_;
  std::optional<std::string> sourceStamp_;
  Diagnostics sourceErrors_;
  Playlist written_;
  std::map<std::string, Listing> listings_;
  Playlist playlist_;
  Diagnostics problems_;
};

}  // namespace mainimage::kiosk
