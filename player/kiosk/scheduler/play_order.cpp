#include "player/kiosk/scheduler/play_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/base/text.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

/// The finaliser of SplitMix64.
std::uint64_t mixBits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace

std::string shaderKey(const std::string& file, std::size_t number) {
  return printable(file) + (number > 1 ? fmt::format("#{}", number) : "");
}

void PlayOrder::assign(const Playlist& playlist,
                       const std::function<std::size_t(const std::string&)>& shaderCount) {
  const bool hadCurrent = indexOf(current_.item.id).has_value();
  shuffles_ = playlist.settings.shuffles;
  items_.clear();
  std::map<std::string, std::uint64_t> repeats;
  for (PlaylistEntry entry : playlist.entries) {
    const std::size_t last = entry.isPicked ? entry.spec.number : shaderCount(entry.spec.file);
    for (; entry.spec.number <= last && items_.size() < kMaxPlaylistItems; ++entry.spec.number) {
      const std::string key = shaderKey(entry.spec.file, entry.spec.number);
      items_.push_back({entry, key, std::hash<std::string>()(key) + repeats[key]++});
    }
  }
  if (const std::optional<std::size_t> index = indexOf(current_.item.id)) {
    current_.position = positionOf(*index, current_.position.first);
  } else if (hadCurrent) {
    --current_.position.second;  // The item that replaced the removed one plays next.
  }
}

std::optional<std::size_t> PlayOrder::indexOf(std::uint64_t id) const {
  const auto found = std::ranges::find(items_, id, &PlaylistItem::id);
  return found == items_.end() ? std::nullopt : std::optional(found - items_.begin());
}

PlayOrder::Position PlayOrder::positionOf(std::size_t index, std::int64_t round) const {
  return {round, shuffles_ ? mixBits(items_[index].id ^ mixBits(seed_ + round)) : index + 1};
}

std::optional<PlayOrder::Cursor> PlayOrder::nearest(const Filter& accepts, int direction) const {
  const auto isBefore = [&](Position a, Position b) { return direction > 0 ? a < b : b < a; };
  for (const std::int64_t round : {position().first, position().first + direction}) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const Position at = positionOf(i, round);
      const bool isNearer = isBefore(position(), at) && (!best || isBefore(at, positionOf(*best, round)));
      if (isNearer && accepts(items_[i])) best = i;
    }
    if (best) return Cursor{items_[*best], positionOf(*best, round)};
  }
  return std::nullopt;
}

}  // namespace mainimage::kiosk
