#include "player/kiosk/renderer/command_queue.h"

#include <utility>

#include "player/devices/desktop.h"

namespace mainimage::kiosk {

CommandQueue::CommandQueue(int socket) : socket_(socket), thread_([this] { listen(); }) {}

CommandQueue::~CommandQueue() {
  stopReceiving(socket_);
}

std::optional<std::vector<RendererCommand>> CommandQueue::take() {
  const std::lock_guard lock(mutex_);
  return isClosed_ ? std::nullopt : std::optional(std::exchange(commands_, {}));
}

void CommandQueue::listen() {
  for (bool isOpen = true; isOpen; wakeEventLoop()) {
    std::optional<RendererCommand> command = receiveMessage<RendererCommand>(socket_);
    const std::lock_guard lock(mutex_);
    isOpen = command.has_value();
    isClosed_ = !isOpen;
    if (command) commands_.push_back(std::move(*command));
  }
}

}  // namespace mainimage::kiosk
