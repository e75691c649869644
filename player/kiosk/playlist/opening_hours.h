#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "runtime/input/date.h"

namespace mainimage::kiosk {

struct OpeningSpan {
  std::bitset<7> days;  // The weekdays on which it begins. Bit 0 is Sunday.
  std::chrono::minutes from{};
  std::chrono::minutes until{};  // This exceeds 24 hours if the span ends on the next day.

  bool operator==(const OpeningSpan&) const = default;
};

/// Reads "09:00-17:30", "Tue-Fri 9:00-18:00" or "Fri,Sat 20:00-02:00".
[[nodiscard]] std::optional<OpeningSpan> parseOpeningSpan(std::string_view text);

struct OpeningHours {
  std::vector<OpeningSpan> spans;  // Without any, the kiosk is always open.
  std::set<std::chrono::local_days> closedDays;

  bool operator==(const OpeningHours&) const = default;
  [[nodiscard]] bool isOpenAt(LocalDate date) const;
};

}  // namespace mainimage::kiosk
