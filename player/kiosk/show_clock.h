#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace mainimage::kiosk {

/// Nanoseconds in 64 bits, which last for 292 years.
using Duration = std::chrono::steady_clock::duration;
using Moment = std::chrono::steady_clock::time_point;

[[nodiscard]] constexpr double toSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

[[nodiscard]] constexpr Duration fromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// Time that passes only while the program runs. A suspend, a paused virtual machine or a stopped process
/// counts as one short step, so it looks like no hang and makes no picture jump. Read it more often than
/// that.
class ShowClock {
 public:
  static constexpr Duration kLongestStep = std::chrono::seconds(1);

  Moment read(Moment steady = std::chrono::steady_clock::now()) {
    now_ += std::clamp(steady - last_.value_or(steady), Duration(), kLongestStep);
    last_ = steady;
    return now_;
  }

 private:
  std::optional<Moment> last_;
  Moment now_;
};

}  // namespace mainimage::kiosk
