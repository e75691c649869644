#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <mutex>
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

  /// For work that cannot look up, and leaves nothing worth keeping. While it lives, a stop calls `tidy` on
  /// another thread, and ends the program at once.
  class ExitAtOnce {
   public:
    ExitAtOnce(Interruption& interruption, std::function<void()> tidy);
    ~ExitAtOnce();
    ExitAtOnce(const ExitAtOnce&) = delete;
    ExitAtOnce& operator=(const ExitAtOnce&) = delete;

   private:
    Interruption& interruption_;
  };

 private:
  void watch();
  void setTidy(std::function<void()> tidy);
  void endIfImpatient();

  sigset_t watched_{};
  sigset_t blockedBefore_{};
  std::atomic<int> signal_ = 0;
  std::atomic<bool> isEnding_ = false;
  std::mutex mutex_;
  std::function<void()> tidy_;
  std::thread watcher_;
};

}  // namespace mainimage
