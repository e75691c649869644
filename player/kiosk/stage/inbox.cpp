#include "player/kiosk/stage/inbox.h"

#include <utility>

#include "player/desktop.h"

namespace mainimage::kiosk {

Inbox::Inbox(int socket) : socket_(socket), thread_([this] { listen(); }) {}

Inbox::~Inbox() {
  stopReceiving(socket_);
}

std::optional<std::vector<Order>> Inbox::take() {
  const std::lock_guard lock(mutex_);
  return isClosed_ ? std::nullopt : std::optional(std::exchange(orders_, {}));
}

void Inbox::listen() {
  for (bool isOpen = true; isOpen; wakeEventLoop()) {
    std::optional<Order> order = receiveMessage<Order>(socket_);
    const std::lock_guard lock(mutex_);
    isOpen = order.has_value();
    isClosed_ = !isOpen;
    if (order) orders_.push_back(std::move(*order));
  }
}

}  // namespace mainimage::kiosk
