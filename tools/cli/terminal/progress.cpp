#include "tools/cli/terminal/progress.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "compat/os/file_descriptor.h"

namespace mainimage {
namespace {

constexpr int kBarWidth = 20;
constexpr std::chrono::milliseconds kTerminalPeriod(200);
constexpr std::chrono::milliseconds kLogPeriod(10'000);

}  // namespace

std::string progressLine(std::int64_t done, std::int64_t total, double elapsedSeconds, const char* unit) {
  const std::size_t filled = kBarWidth * done / total;
  const double rate = static_cast<double>(done) / elapsedSeconds;
  const std::int64_t left = std::llround(static_cast<double>(total - done) / rate);
  return fmt::format("[{}{}] {}/{} {}, {:.1f} a second, {}:{:02} left", std::string(filled, '#'),
                     std::string(kBarWidth - filled, '-'), done, total, unit, rate, left / 60, left % 60);
}

ProgressBar::ProgressBar(bool isForProgram)
    : isForProgram_(isForProgram), isTerminal_(isTerminal(kStandardError)) {}

void ProgressBar::update(std::int64_t done, std::int64_t total, const char* unit) {
  const Clock::time_point now = Clock::now();
  if (done == 0 || now - lastShown_ < (isTerminal_ || isForProgram_ ? kTerminalPeriod : kLogPeriod)) return;
  lastShown_ = now;
  isShowing_ = isTerminal_;
  const std::string line =
      isForProgram_ ? fmt::format("progress {:.4f}", static_cast<double>(done) / total)
                    : progressLine(done, total, std::chrono::duration<double>(now - start_).count(), unit);
  printMessage(isTerminal_ ? "\r" + line + "\x1B[K" : line + "\n");
}

void ProgressBar::erase() {
  if (std::exchange(isShowing_, false)) printMessage("\r\x1B[K");
}

}  // namespace mainimage
