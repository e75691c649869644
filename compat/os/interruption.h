#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "compat/os/event_loop.h"

namespace mainimage {

/// While this lives, a first SIGINT, SIGTERM or SIGHUP only asks for a stop, so that files can be closed.
/// A second request ends the program at once.
class Interruption {
 public:
  /// `onStop` runs on a thread of its own at the first signal. The destructor waits for it to return.
  explicit Interruption(std::function<void(int signal)> onStop);
  ~Interruption();

 private:
  std::mutex mutex_;
  std::jthread handler_;
  EventLoop loop_;
  std::jthread watcher_;
};

}  // namespace mainimage
