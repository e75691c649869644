#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <thread>

#include "player/devices/window.h"
#include "player/session/selection.h"

namespace mainimage {

/// Loads shaders on another thread, one at a time, and wakes the event loop when one is done.
/// All its functions are for the main thread. The destructor waits for a job that is running.
class BackgroundLoader {
 public:
  using Job = std::function<LoadResult()>;

  /// Runs `job`, which must not throw, with `context` current. No other thread may use that context while
  /// the loader is busy. An earlier job cannot be interrupted, so it finishes first and its result is
  /// dropped.
  void start(const SharedContext& context, Job job);
  /// Returns the latest job's result, once, without waiting for it.
  [[nodiscard]] std::optional<LoadResult> poll();

  [[nodiscard]] bool isBusy() const { return result_.valid(); }
  void waitFor(std::chrono::nanoseconds timeout) const {
    if (isBusy()) result_.wait_for(timeout);
  }

 private:
  void startNext();

  std::packaged_task<LoadResult()> next_;
  std::future<LoadResult> result_;
  std::jthread thread_;
};

}  // namespace mainimage
