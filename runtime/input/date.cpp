#include "runtime/input/date.h"

#include <ctime>
#include <iomanip>
#include <sstream>

#include "compat/os/system.h"

namespace mainimage {
namespace chrono = std::chrono;
namespace {

std::optional<LocalDate> fromFields(const std::tm& fields) {
  const chrono::year_month_day day =
      chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
  if (!day.ok()) return std::nullopt;
  return chrono::local_days(day) +
         chrono::seconds(fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec);
}

}  // namespace

std::array<double, 4> shadertoyDate(LocalDate date) {
  const auto time = chrono::round<chrono::milliseconds>(date);
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day day(midnight);
  return {1.0 * static_cast<int>(day.year()), static_cast<unsigned>(day.month()) - 1.0,
          1.0 * static_cast<unsigned>(day.day()), chrono::duration<double>(time - midnight).count()};
}

std::optional<LocalDate> parseDate(const std::string& text) {
  std::tm fields{};
  std::istringstream stream(text + ';');  // Without the ';', get_time would accept truncated text.
  stream >> std::get_time(&fields, text.find('T') == std::string::npos ? "%Y-%m-%d;" : "%Y-%m-%dT%H:%M:%S;");
  return stream && stream.peek() == EOF ? fromFields(fields) : std::nullopt;
}

LocalDate localDateOf(chrono::system_clock::time_point time) {
  const auto second = chrono::floor<chrono::seconds>(time);
  return fromFields(localTimeOf(chrono::system_clock::to_time_t(second))).value_or(LocalDate()) +
         (time - second);
}

}  // namespace mainimage
