// What a kiosk plays, and how. docs/reference/kiosk.md has the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "player/kiosk/clock.h"
#include "player/kiosk/messages.h"
#include "player/kiosk/playlist/opening_hours.h"

namespace mainimage::kiosk {

struct PlaylistSettings {
  bool shuffles = false;
  Duration duration = std::chrono::minutes(1);
  Duration fade = std::chrono::seconds(2);
  Duration caption = std::chrono::seconds(6);
  Duration hold = std::chrono::seconds(30);  // A touch delays the next shader for this long.
  /// A shader restarts after this long. Up to the default, a 32-bit iTime is precise to under a millisecond.
  Duration restartAfter = std::chrono::hours(4);
  bool wanders = false;
  double frameRate = 60;
  double minScale = 0.25;
  OpeningHours hours;

  bool operator==(const PlaylistSettings&) const = default;
};

struct PlaylistEntry {
  ShaderSpec spec;        // Its `file` may also be a folder.
  bool isPicked = false;  // Whether only shader `spec.number` of a collection plays.
  std::optional<Duration> duration;

  bool operator==(const PlaylistEntry&) const = default;
};

struct Playlist {
  PlaylistSettings settings;
  std::vector<PlaylistEntry> entries;

  bool operator==(const Playlist&) const = default;
};

/// escapeNonAscii() writes % and every non-ASCII byte as %XX. unescapeNonAscii() reverses that.
[[nodiscard]] std::string escapeNonAscii(std::string_view text);
[[nodiscard]] std::string unescapeNonAscii(std::string_view text);

/// Reads "90", "90s", "1.5m" or "4h" as seconds.
[[nodiscard]] std::optional<double> parseSeconds(std::string_view text);

/// A playlist has the extension .toml, or else a [[play]] line.
[[nodiscard]] bool isPlaylistFile(const std::filesystem::path& file);

/// Returns the text as UTF-8. Throws InputError.
[[nodiscard]] std::string readPlaylistText(const std::filesystem::path& file);

/// Paths are relative to the folder of `file`. Throws InputError, which names the line.
[[nodiscard]] Playlist parsePlaylist(std::string_view text, const std::filesystem::path& file);

}  // namespace mainimage::kiosk
