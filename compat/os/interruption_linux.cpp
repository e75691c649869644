#include "compat/os/interruption.h"

#include <pthread.h>

#include <chrono>
#include <cstdlib>

namespace mainimage {
namespace {

// timeout(1) and job schedulers signal both a process and its group; that is one request.
constexpr std::chrono::milliseconds kEcho(200);

}  // namespace

Interruption::Interruption() {
  sigemptyset(&watched_);
  sigaddset(&watched_, SIGINT);
  sigaddset(&watched_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &watched_, &blockedBefore_);
  watcher_ = std::thread([this] { watch(); });
}

Interruption::~Interruption() {
  isEnding_ = true;
  pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &blockedBefore_, nullptr);
}

void Interruption::watch() {
  std::chrono::steady_clock::time_point firstAsked;
  for (int received = 0; sigwait(&watched_, &received) == 0 && !isEnding_;) {
    const auto now = std::chrono::steady_clock::now();
    if (signal_ != 0 && now - firstAsked > kEcho) std::_Exit(128 + received);
    if (signal_.exchange(received) == 0) firstAsked = now;
    endIfImpatient();
  }
}

void Interruption::setTidy(std::function<void()> tidy) {
  const std::scoped_lock lock(mutex_);
  tidy_ = std::move(tidy);
}

void Interruption::endIfImpatient() {
  const std::scoped_lock lock(mutex_);
  if (!tidy_ || signal_ == 0) return;
  tidy_();
  std::_Exit(128 + signal_);
}

Interruption::ExitAtOnce::ExitAtOnce(Interruption& interruption, std::function<void()> tidy)
    : interruption_(interruption) {
  interruption_.setTidy(std::move(tidy));
  interruption_.endIfImpatient();
}

Interruption::ExitAtOnce::~ExitAtOnce() {
  interruption_.setTidy({});
}

}  // namespace mainimage
