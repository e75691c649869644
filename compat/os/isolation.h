// For libraries that hostile input can crash, or send into work without end.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace mainimage {

struct ResourceLimits {
  std::chrono::seconds processorTime;
  std::size_t bytes = 0;  // On top of what the process has already.
};

/// Runs `work` in a copy of this process, and returns its result. Nothing if it crashed, threw, or went past
/// the allowance. The copy has only this thread, so `work` must need no lock that another may hold, and what
/// it sets up for later is lost. Throws SystemError if there can be no copy.
[[nodiscard]] std::optional<std::string> runIsolated(const std::function<std::string()>& work,
                                                     ResourceLimits allowance);

}  // namespace mainimage
