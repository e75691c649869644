#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// Collects the supervisor's orders on a thread of its own, and wakes the event loop for each.
class CommandQueue {
 public:
  explicit CommandQueue(int socket);
  ~CommandQueue();
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  /// Nothing once the supervisor has hung up.
  [[nodiscard]] std::optional<std::vector<RendererCommand>> take();

 private:
  void listen();

  int socket_;
  std::mutex mutex_;
  std::vector<RendererCommand> commands_;
  bool isClosed_ = false;
  std::jthread thread_;
};

}  // namespace mainimage::kiosk
