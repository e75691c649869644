#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "player/devices/window.h"

namespace mainimage {

/// A thread with a GL context that shares its objects with the window's.
class GlWorker {
 public:
  explicit GlWorker(Window& window);

  /// `job` must not throw. It takes the place of one that has not begun.
  void submit(std::function<void()> job);

 private:
  void work(const std::stop_token& stop);

  SharedContext context_;
  std::mutex mutex_;
  std::condition_variable_any hasJob_;
  std::function<void()> job_;
  std::jthread thread_;
};

}  // namespace mainimage
