#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace mainimage::kiosk {

/// Nanoseconds in 64 bits, which last for 292 years.
using Duration = std::chrono::steady_clock::duration;
using TimePoint = std::chrono::steady_clock::time_point;

[[nodiscard]] constexpr double toSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

[[nodiscard]] constexpr Duration fromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// Time that passes only while the program runs. A suspend, a paused virtual machine or a stopped process
/// counts as one short step, so it looks like no hang and makes no picture jump. Read it more often than
/// that.
class UptimeClock {
 public:
  static constexpr Duration kMaxStep = std::chrono::seconds(1);

  TimePoint read(TimePoint steady = std::chrono::steady_clock::now()) {
    now_ += std::clamp(steady - last_.value_or(steady), Duration(), kMaxStep);
    last_ = steady;
    return now_;
  }

 private:
  std::optional<TimePoint> last_;
  TimePoint now_;
};

}  // namespace mainimage::kiosk
