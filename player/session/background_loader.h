#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "player/devices/window.h"
#include "player/session/background_task.h"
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

  [[nodiscard]] bool isBusy() const { return task_.isBusy(); }
  void waitFor(std::chrono::nanoseconds timeout) const { task_.waitFor(timeout); }

 private:
  Job next_;
  BackgroundTask<LoadResult> task_;
};

}  // namespace mainimage
