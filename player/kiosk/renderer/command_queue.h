#pragma once

#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "compat/os/event_loop.h"
#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// Collects the supervisor's commands on a thread of its own, and wakes SDL's event loop for them.
class CommandQueue {
 public:
  CommandQueue();

  /// Returns nothing once the supervisor has closed the pipe.
  [[nodiscard]] std::optional<std::vector<RendererCommand>> take();

 private:
  void collect();

  EventLoop loop_;
  Stream pipe_;
  std::mutex mutex_;
  std::vector<RendererCommand> commands_;
  bool isClosed_ = false;
  std::jthread thread_;
};

}  // namespace mainimage::kiosk
