#include "player/session/background_loader.h"

namespace mainimage {

void BackgroundLoader::start(const SharedContext& context, Job job) {
  next_ = std::packaged_task<LoadResult()>([&context, job = std::move(job)] {
    context.enter();
    LoadResult result = job();
    context.leave();
    return result;
  });
  if (!isBusy()) startNext();
}

std::optional<LoadResult> BackgroundLoader::poll() {
  if (!isBusy() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  thread_.join();
  if (!next_.valid()) return result_.get();
  startNext();
  return std::nullopt;
}

void BackgroundLoader::startNext() {
  result_ = next_.get_future();
  thread_ = std::jthread([task = std::move(next_)]() mutable {
    task();
    wakeEventLoop();
  });
}

}  // namespace mainimage
