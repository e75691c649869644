#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace mainimage {

/// Returns a line like "[#####---------------] 150/600 frames, 74.2 a second, 0:06 left".
[[nodiscard]] std::string progressLine(std::int64_t done, std::int64_t total, double elapsedSeconds,
                                       const char* unit = "frames");

/// Shows that line on standard error, unless the job is quick. It is redrawn in place on a terminal, and
/// printed every ten seconds into a log.
class ProgressBar {
 public:
  /// With `isForProgram`, it prints lines such as "progress 0.25" instead, for another program to read.
  explicit ProgressBar(bool isForProgram = false);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void update(std::int64_t done, std::int64_t total, const char* unit);
  /// Call this before printing anything else.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  bool isForProgram_;
  bool isTerminal_;
  bool isShowing_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastShown_ = start_;
};

}  // namespace mainimage
