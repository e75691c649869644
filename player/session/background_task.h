#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <thread>

#include "player/devices/desktop.h"

namespace mainimage {

/// Runs one function at a time on another thread, and wakes the event loop when it has returned. All its
/// functions are for the main thread. The destructor waits for the function.
template <typename Result>
class BackgroundTask {
 public:
  /// It must not be busy.
  void start(std::function<Result()> function) {
    std::packaged_task<Result()> task(std::move(function));
    result_ = task.get_future();
    thread_ = std::jthread([run = std::move(task)]() mutable {
      run();
      wakeEventLoop();
    });
  }

  /// Returns the result once, without waiting for it.
  [[nodiscard]] std::optional<Result> poll() {
    if (!isBusy() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return std::nullopt;
    thread_.join();
    return result_.get();
  }

  [[nodiscard]] bool isBusy() const { return result_.valid(); }
  void waitFor(std::chrono::nanoseconds timeout) const {
    if (isBusy()) result_.wait_for(timeout);
  }

 private:
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace mainimage
