#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "player/kiosk/playlist/playlist.h"

namespace mainimage::kiosk {

/// One shader of the playlist, after folders and collections have been expanded.
struct PlaylistItem {
  PlaylistEntry entry;
  std::string key;       // See shaderKey().
  std::uint64_t id = 0;  // Stays the same when other items are added or removed.

  bool operator==(const PlaylistItem&) const = default;
};

/// Returns a shader's name in the log and the state file: "/show/ocean.json" or "/show/all.json#2".
[[nodiscard]] std::string shaderKey(const std::string& file, std::size_t number);

/// The order in which shaders play, round after round. A shuffled round depends only on the seed and the
/// round's number, so "previous" needs no history and a new file does not reshuffle the others.
class PlayOrder {
 public:
  /// The round, and then a sort key within the round.
  using Position = std::pair<std::int64_t, std::uint64_t>;
  /// An item in one particular round.
  struct Cursor {
    PlaylistItem item;
    Position position;
  };
  using Filter = std::function<bool(const PlaylistItem&)>;

  explicit PlayOrder(std::uint64_t seed) : seed_(seed) {}

  /// `shaderCount` returns how many shaders a file is known to hold.
  void assign(const Playlist& playlist, const std::function<std::size_t(const std::string&)>& shaderCount);
  /// Moving to an empty Cursor goes to before the first item.
  void moveTo(const Cursor& cursor) { current_ = cursor; }
  [[nodiscard]] Position position() const { return current_.position; }

  /// These return the nearest item that the filter accepts, looking at most one round away.
  [[nodiscard]] std::optional<Cursor> next(const Filter& accepts) const { return nearest(accepts, 1); }
  [[nodiscard]] std::optional<Cursor> previous(const Filter& accepts) const { return nearest(accepts, -1); }

  [[nodiscard]] const std::vector<PlaylistItem>& items() const { return items_; }
  [[nodiscard]] std::optional<std::size_t> indexOf(std::uint64_t id) const;

 private:
  [[nodiscard]] Position positionOf(std::size_t index, std::int64_t round) const;
  [[nodiscard]] std::optional<Cursor> nearest(const Filter& accepts, int direction) const;

  std::uint64_t seed_;
  bool shuffles_ = false;
  std::vector<PlaylistItem> items_;
  Cursor current_;
};

}  // namespace mainimage::kiosk
