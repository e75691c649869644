#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

namespace mainimage {

/// What a calendar and a clock on the wall would show.
using LocalDate = std::chrono::local_time<std::chrono::duration<double>>;

/// iDate: the year, the month from 0, the day from 1, and the seconds since midnight in whole milliseconds.
[[nodiscard]] std::array<double, 4> shadertoyDate(LocalDate date);

/// Reads "2020-01-01T12:00:00" or "2020-01-01".
[[nodiscard]] std::optional<LocalDate> parseDate(const std::string& text);

/// That moment in the machine's time zone.
[[nodiscard]] LocalDate localDateOf(std::chrono::system_clock::time_point moment);

}  // namespace mainimage
