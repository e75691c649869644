// What a show plays, and how. docs/reference/kiosk.md has the format.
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
  Duration hold = std::chrono::seconds(30);  // After a touch.
  /// Until then a float iTime moves in steps of under a millisecond.
  Duration restartAfter = std::chrono::hours(4);
  bool wanders = false;
  double frameRate = 60;
  double minScale = 0.25;
  OpeningHours hours;

  bool operator==(const PlaylistSettings&) const = default;
};

struct PlaylistEntry {
  ShaderSpec spec;        // Its file may be a folder.
  bool isPicked = false;  // If not, every shader of the file plays.
  std::optional<Duration> duration;

  bool operator==(const PlaylistEntry&) const = default;
};

struct Playlist {
  PlaylistSettings settings;
  std::vector<PlaylistEntry> entries;

  bool operator==(const Playlist&) const = default;
};

/// Reads "90", "90s", "1.5m" or "4h" as seconds.
[[nodiscard]] std::optional<double> parseSeconds(std::string_view text);

/// By its ending, or else by a [[play]] in it.
[[nodiscard]] bool isPlaylistFile(const std::filesystem::path& file);

/// The decoded text. Throws InputError.
[[nodiscard]] std::string readPlaylistText(const std::filesystem::path& file);

/// Paths count from the folder of `file`. Throws InputError, with the line.
[[nodiscard]] Playlist parsePlaylist(std::string_view text, const std::filesystem::path& file);

}  // namespace mainimage::kiosk
