#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace mainimage::kiosk {

// These count nanoseconds in 64 bits, which is enough for 292 years.
using Duration = std::chrono::steady_clock::duration;
using TimePoint = std::chrono::steady_clock::time_point;

[[nodiscard]] constexpr double toSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

[[nodiscard]] constexpr Duration fromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// A clock that starts at TimePoint() and advances by at most a second between two reads. A suspend or a
/// stopped process therefore does not look like a hang, and does not make the animation jump.
class UptimeClock {
 public:
  TimePoint read(TimePoint steady = std::chrono::steady_clock::now()) {
    now_ += std::clamp<Duration>(steady - last_.value_or(steady), {}, std::chrono::seconds(1));
    last_ = steady;
    return now_;
  }

 private:
  std::optional<TimePoint> last_;
  TimePoint now_;
};

}  // namespace mainimage::kiosk
