#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "player/kiosk/playlist/playlist.h"

namespace mainimage::kiosk {

/// One shader at one place of the show.
struct PlaylistItem {
  PlaylistEntry entry;
  std::string key;         // See keyOf().
  std::uint64_t seat = 0;  // Tells it from the others, and stays the same when they come and go.

  bool operator==(const PlaylistItem&) const = default;
};

/// What a shader is called in the log and the state file: "/show/ocean.json", or "/show/all.json#2".
[[nodiscard]] std::string keyOf(const std::string& file, std::size_t number);

/// The order of the show, round after round. A shuffled round is a function of the seed and its number, so
/// the way back is known without a history, and a new file does not deal the others again.
class PlayOrder {
 public:
  struct Place {
    std::int64_t round = 0;
    std::uint64_t rank = 0;

    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };

  struct Stop {
    PlaylistItem item;
    Place place;
  };

  using Filter = std::function<bool(const PlaylistItem&)>;
  using CountOf = std::function<std::size_t(const std::string& file)>;

  explicit PlayOrder(std::uint64_t seed) : seed_(seed) {}

  /// `countOf` says how many shaders a file is known to hold.
  void fill(const Playlist& playlist, const CountOf& countOf);
  /// Goes to before the first.
  void restart();
  void moveTo(const Stop& stop);
  [[nodiscard]] Place place() const { return place_; }

  /// The nearest that the filter accepts, within a round from here.
  [[nodiscard]] std::optional<Stop> next(const Filter& accepts) const { return nearest(accepts, 1); }
  [[nodiscard]] std::optional<Stop> previous(const Filter& accepts) const { return nearest(accepts, -1); }

  [[nodiscard]] const std::vector<PlaylistItem>& items() const { return items_; }
  /// Into pieces().
  [[nodiscard]] std::optional<std::size_t> indexOf(std::uint64_t seat) const;

 private:
  [[nodiscard]] Place placeOf(std::size_t index, std::int64_t round) const;
  [[nodiscard]] std::optional<Stop> nearest(const Filter& accepts, int direction) const;

  std::uint64_t seed_;
  bool shuffles_ = false;
  std::vector<PlaylistItem> items_;
  Place place_;
  std::optional<std::uint64_t> seat_;  // Of the piece at place_.
};

}  // namespace mainimage::kiosk
