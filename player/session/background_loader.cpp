#include "player/session/background_loader.h"

#include <utility>

namespace mainimage {

void BackgroundLoader::start(const SharedContext& context, Job job) {
  next_ = [&context, job = std::move(job)] {
    context.enter();
    LoadResult result = job();
    context.leave();
    return result;
  };
  if (!isBusy()) task_.start(std::exchange(next_, nullptr));
}

std::optional<LoadResult> BackgroundLoader::poll() {
  std::optional<LoadResult> result = task_.poll();
  if (!result || !next_) return result;
  task_.start(std::exchange(next_, nullptr));
  return std::nullopt;
}

}  // namespace mainimage
