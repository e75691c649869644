#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <mutex>

#include "compat/base/diagnostic.h"

namespace mainimage {

/// Lets another thread take over an export's output, even while the drawing thread is stuck in the driver.
class StopGate {
 public:
  /// Hold the result while using the output. Throws Error once the gate is closed.
  [[nodiscard]] std::shared_ptr<void> enter() {
    const std::scoped_lock lock(mutex_);
    if (!ticket_) throw Error("interrupted", "The export was stopped.");
    return ticket_;
  }

  /// Closes the gate, and returns whether every result of enter() was released within `timeout`.
  [[nodiscard]] bool close(std::chrono::seconds timeout) {
    std::unique_lock lock(mutex_);
    ticket_.reset();
    lock.unlock();
    return everyoneLeft_.get_future().wait_for(timeout) == std::future_status::ready;
  }

 private:
  std::mutex mutex_;
  std::promise<void> everyoneLeft_;
  std::shared_ptr<void> ticket_{this, [this](void*) { everyoneLeft_.set_value(); }};
};

}  // namespace mainimage
