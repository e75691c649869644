#include "compat/os/interruption.h"

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "compat/os/libuv.h"

namespace mainimage {

Interruption::Interruption(std::function<void(int)> onStop) {
  // timeout(1) and job schedulers signal both a process and its group, which counts as one request.
  static constexpr std::chrono::milliseconds kSameRequest(200);
  using Clock = std::chrono::steady_clock;
  loop_.onStopSignal([this, onStop = std::move(onStop), firstAt = Clock::time_point()](int signal) mutable {
    if (firstAt == Clock::time_point()) {
      firstAt = Clock::now();
      const std::scoped_lock lock(mutex_);
      handler_ = std::jthread(onStop, signal);
      return;
    }
    // A closing terminal may send SIGHUP again at any time.
    if (signal != SIGHUP && Clock::now() - firstAt > kSameRequest) std::_Exit(128 + signal);
  });
  watcher_ = loop_.runOnThread([] {});
}

Interruption::~Interruption() {
  // The watcher thread keeps running during this join, so a second signal can still end the program.
  const std::scoped_lock lock(mutex_);
  if (handler_.joinable()) handler_.join();
}

}  // namespace mainimage
