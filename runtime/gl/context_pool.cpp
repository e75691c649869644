#include "runtime/gl/context_pool.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"

namespace mainimage::gl {

void ContextPool::runInOrder(std::span<const Task> tasks) {
  // So many tasks run ahead that a slow one seldom leaves a core idle.
  constexpr std::size_t kTasksAheadPerThread = 256;
  const std::size_t useful = std::min<std::size_t>(tasks.size(), std::thread::hardware_concurrency());
  if (useful > std::max<std::size_t>(threads_.size(), 1)) growTo(useful);
  std::deque<std::future<Finish>> started;
  std::uintmax_t bytes = 0;
  auto next = tasks.begin();
  const auto hasRoom = [&] {
    return started.empty() || (started.size() < kTasksAheadPerThread * threads_.size() &&
                               bytes + next->bytes <= limits::kMaxFileBytes);
  };
  for (const Task& task : tasks) {
    for (; next != tasks.end() && hasRoom(); ++next) {
      started.push_back(start(*next));
      bytes += next->bytes;
    }
    started.front().get()();
    started.pop_front();
    bytes -= task.bytes;
  }
}

// A new context loads GL's functions again, so no other thread may call GL meanwhile.
void ContextPool::growTo(std::size_t threadCount) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return unfinishedWork_ == 0; });
  lock.unlock();
  while (threads_.size() < threadCount) {
    std::promise<bool> opened;
    std::future<bool> hasContext = opened.get_future();
    threads_.emplace_back([this, opened = std::move(opened)](const std::stop_token& stop) mutable {
      std::optional<HeadlessContext> context;
      try {
        context.emplace(options_);
      } catch (const Error&) {  // The GPU has no room for another, so fewer threads do the work.
      }
      opened.set_value(context.has_value());
      if (context) serve(stop);
    });
    if (!hasContext.get()) return threads_.pop_back();
  }
}

std::future<ContextPool::Finish> ContextPool::start(const Task& task) {
  if (threads_.empty()) return std::async(std::launch::deferred, task.work);
  const std::scoped_lock lock(mutex_);
  ++unfinishedWork_;
  changed_.notify_all();
  return waiting_.emplace_back(task.work).get_future();
}

void ContextPool::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    std::packaged_task<Finish()> work = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    std::exchange(work, {})();
    lock.lock();
    if (--unfinishedWork_ == 0) changed_.notify_all();
  }
}

}  // namespace mainimage::gl
