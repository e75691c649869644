#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// Collects the supervisor's orders on a thread of its own, and wakes the event loop for each.
class Inbox {
 public:
  explicit Inbox(int socket);
  ~Inbox();
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;

  /// Nothing once the supervisor has hung up.
  [[nodiscard]] std::optional<std::vector<Order>> take();

 private:
  void listen();

  int socket_;
  std::mutex mutex_;
  std::vector<Order> orders_;
  bool isClosed_ = false;
  std::jthread thread_;
};

}  // namespace mainimage::kiosk
