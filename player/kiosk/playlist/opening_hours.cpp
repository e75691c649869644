#include "player/kiosk/playlist/opening_hours.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage::kiosk {
namespace chrono = std::chrono;
namespace {

constexpr std::array<std::string_view, 7> kDayNames = {"sunday",   "monday", "tuesday", "wednesday",
                                                       "thursday", "friday", "saturday"};

std::optional<std::size_t> dayNamed(std::string_view start) {
  const auto* day = std::ranges::find_if(kDayNames, [&](auto name) { return name.starts_with(start); });
  return day == kDayNames.end() ? std::nullopt : std::optional(day - kDayNames.begin());
}

std::optional<std::bitset<7>> parseDays(std::string_view text) {
  static const Pattern range(R"(\s*([a-z]{2,})(?:\s*(?:-|–)\s*([a-z]{2,}))?\s*\z)");
  std::bitset<7> days;
  if (trim(text).empty()) return days.set();
  std::istringstream parts{std::string(text)};
  for (std::string part; std::getline(parts, part, ',');) {
    const std::optional<Match> match = range.matchAt(part);
    if (!match) return std::nullopt;
    const std::optional<std::size_t> first = dayNamed((*match)[1]);
    const std::optional<std::size_t> last = (*match)[2].empty() ? first : dayNamed((*match)[2]);
    if (!first || !last) return std::nullopt;
    for (std::size_t day = *first; day != *last; day = (day + 1) % days.size()) days.set(day);
    days.set(*last);
  }
  return days;
}

}  // namespace

std::optional<OpeningSpan> parseOpeningSpan(std::string_view text) {
  static const Pattern pattern(R"(([^0-9]*)(\d\d?):([0-5]\d)\s*(?:-|–)\s*(\d\d?):([0-5]\d)\s*\z)");
  const std::string lowered = lowercase(std::string(text));
  const std::optional<Match> match = pattern.matchAt(lowered);
  const std::optional<std::bitset<7>> days = match ? parseDays((*match)[1]) : std::nullopt;
  if (!days) return std::nullopt;
  const auto timeAt = [&](int group) {
    return chrono::hours(std::stoi(std::string((*match)[group]))) +
           chrono::minutes(std::stoi(std::string((*match)[group + 1])));
  };
  OpeningSpan span{*days, timeAt(2), timeAt(4)};
  if (span.from >= chrono::days(1) || span.until > chrono::days(1)) return std::nullopt;
  if (span.until <= span.from) span.until += chrono::days(1);
  return span;
}

bool OpeningHours::isOpenAt(LocalDate date) const {
  const chrono::local_days today = chrono::floor<chrono::days>(date);
  if (spans.empty()) return !closedDays.contains(today);
  const auto isOpenSince = [&](chrono::local_days day) {
    return !closedDays.contains(day) && std::ranges::any_of(spans, [&](const OpeningSpan& span) {
      return span.days[chrono::weekday(day).c_encoding()] && date >= day + span.from &&
             date < day + span.until;
    });
  };
  return isOpenSince(today) || isOpenSince(today - chrono::days(1));
}

}  // namespace mainimage::kiosk
