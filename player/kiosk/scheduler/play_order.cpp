#include "player/kiosk/scheduler/play_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/base/text.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

/// SplitMix64's finaliser.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace

std::string keyOf(const std::string& file, std::size_t number) {
  return printable(file) + (number > 1 ? fmt::format("#{}", number) : "");
}

void PlayOrder::fill(const Playlist& playlist, const CountOf& countOf) {
  shuffles_ = playlist.settings.shuffles;
  items_.clear();
  std::map<std::string, std::uint64_t> repeats;
  for (PlaylistEntry entry : playlist.entries) {
    const std::size_t last = entry.isPicked ? entry.spec.number : countOf(entry.spec.file);
    for (; entry.spec.number <= last && items_.size() < kMaxPlaylistItems; ++entry.spec.number) {
      const std::string key = keyOf(entry.spec.file, entry.spec.number);
      items_.push_back({entry, key, std::hash<std::string>()(key) + repeats[key]++});
    }
  }
  if (!seat_) return;
  if (const std::optional<std::size_t> index = indexOf(*seat_)) {
    place_ = placeOf(*index, place_.round);
  } else {
    --place_.rank;  // The one that has moved up into its place is the next.
    seat_.reset();
  }
}

void PlayOrder::restart() {
  place_ = {};
  seat_.reset();
}

void PlayOrder::moveTo(const Stop& stop) {
  place_ = stop.place;
  seat_ = stop.item.seat;
}

std::optional<std::size_t> PlayOrder::indexOf(std::uint64_t seat) const {
  const auto found = std::ranges::find(items_, seat, &PlaylistItem::seat);
  return found == items_.end() ? std::nullopt : std::optional(found - items_.begin());
}

PlayOrder::Place PlayOrder::placeOf(std::size_t index, std::int64_t round) const {
  return {round, shuffles_ ? scrambled(items_[index].seat ^ scrambled(seed_ + round)) : index + 1};
}

std::optional<PlayOrder::Stop> PlayOrder::nearest(const Filter& accepts, int direction) const {
  const auto isBefore = [&](Place a, Place b) { return direction > 0 ? a < b : b < a; };
  for (const std::int64_t round : {place_.round, place_.round + direction}) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const Place place = placeOf(i, round);
      const bool isNearer = isBefore(place_, place) && (!best || isBefore(place, placeOf(*best, round)));
      if (isNearer && accepts(items_[i])) best = i;
    }
    if (best) return Stop{items_[*best], placeOf(*best, round)};
  }
  return std::nullopt;
}

}  // namespace mainimage::kiosk
