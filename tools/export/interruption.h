#pragma once

#include <atomic>
#include <csignal>
#include <thread>

namespace mainimage {

/// While it lives, a first Ctrl-C (or SIGTERM) only asks for a stop, so that files can be closed.
/// A second ends the program at once. Make it before any other thread starts, the driver's included.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that has asked for a stop, or 0.
  [[nodiscard]] int signal() const { return signal_; }

 private:
  void watch();

  sigset_t watched_{};
  sigset_t blockedBefore_{};
  std::atomic<int> signal_ = 0;
  std::atomic<bool> isEnding_ = false;
  std::thread watcher_;
};

}  // namespace mainimage
