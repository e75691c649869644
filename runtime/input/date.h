#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

namespace mainimage {

/// A date and a time of day, without a time zone.
using LocalDate = std::chrono::local_time<std::chrono::duration<double>>;

/// The iDate of checks and comparisons, whose results must not depend on the day: 2020-01-01T12:00:00.
constexpr LocalDate kFixedDate =
    std::chrono::local_days(std::chrono::year(2020) / 1 / 1) + std::chrono::hours(12);

/// Returns iDate: the year, the month from 0, the day from 1, and the seconds since midnight in whole
/// milliseconds.
[[nodiscard]] std::array<double, 4> shadertoyDate(LocalDate date);

/// Parses "2020-01-01T12:00:00" or "2020-01-01".
[[nodiscard]] std::optional<LocalDate> parseDate(const std::string& text);

/// Converts to the machine's time zone.
[[nodiscard]] LocalDate localDateOf(std::chrono::system_clock::time_point time);

}  // namespace mainimage
