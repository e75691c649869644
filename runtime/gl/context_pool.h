#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "runtime/gl/headless_context.h"

namespace mainimage::gl {

/// Runs tasks on every core, in threads that each have a headless context, and finishes them in order. It
/// belongs to one thread, whose own context must be current.
class ContextPool {
 public:
  using Finish = std::function<void()>;
  struct Task {
    std::function<Finish()> work;  // It may run on any thread. What it returns runs on the pool's own.
    std::uintmax_t bytes = 0;      // The size of its input, if it keeps that in memory until it finishes.
  };

  explicit ContextPool(ContextOptions options) : options_(std::move(options)) {}

  /// Returns when all have finished. A Finish may call this too. An exception of a task is thrown in its
  /// turn, and the pool is then fit only to be destroyed.
  void runInOrder(std::span<const Task> tasks);

 private:
  void growTo(std::size_t threadCount);
  [[nodiscard]] std::future<Finish> start(const Task& task);
  void serve(const std::stop_token& stop);

  ContextOptions options_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::packaged_task<Finish()>> waiting_;
  std::size_t unfinishedWork_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace mainimage::gl
