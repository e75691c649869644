#include "player/kiosk/renderer/command_queue.h"

#include <utility>

#include "player/devices/desktop.h"

namespace mainimage::kiosk {

CommandQueue::CommandQueue()
    : pipe_(loop_, FileDescriptor(kCommandPipe)), thread_(loop_.runOnThread([this] { collect(); })) {}

std::optional<std::vector<RendererCommand>> CommandQueue::take() {
  const std::lock_guard lock(mutex_);
  return isClosed_ ? std::nullopt : std::optional(std::exchange(commands_, {}));
}

void CommandQueue::collect() {
  const std::lock_guard lock(mutex_);
  while (auto command = takeMessage<RendererCommand>(pipe_.received))
    commands_.push_back(std::move(*command));
  isClosed_ = pipe_.hasEnded;
  wakeEventLoop();
}

}  // namespace mainimage::kiosk
