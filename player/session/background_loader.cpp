#include "player/session/background_loader.h"

#include <future>
#include <utility>

namespace mainimage {

GlWorker::GlWorker(Window& window) : context_(window.shareContext()) {
  std::promise<void> entered;
  const std::future<void> hasEntered = entered.get_future();
  thread_ = std::jthread([this, entered = std::move(entered)](const std::stop_token& stop) mutable {
    context_.enter();
    entered.set_value();
    work(stop);
    context_.leave();
  });
  hasEntered.wait();  // SDL swaps Xlib's global error handler meanwhile.
}

void GlWorker::submit(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  job_ = std::move(job);
  hasJob_.notify_one();
}

void GlWorker::work(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    hasJob_.wait(lock, stop, [this] { return job_ != nullptr; });
    if (stop.stop_requested()) return;
    const std::function<void()> job = std::exchange(job_, nullptr);
    lock.unlock();
    job();
  }
}

}  // namespace mainimage
