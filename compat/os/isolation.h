// Runs libraries that hostile input can crash, or keep busy forever, in a worker process.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compat/base/json.h"

namespace mainimage {

/// An executable that links this code statically is its own worker, and gets this as its only argument.
constexpr std::string_view kWorkerArgument = "--worker";

struct ResourceLimits {
  std::chrono::seconds cpuTime;
  std::size_t bytes = 0;  // The worker may use this much memory beyond its size when idle.
};

using IsolatedTasks = std::map<std::string, Json (*)(const Json& input)>;

/// Runs one of the tasks in compat/worker.cpp. Returns nothing if it crashed, threw or exceeded the limits.
/// Throws SystemError if the worker cannot be started.
[[nodiscard]] std::optional<Json> runIsolated(const std::string& task, const Json& input,
                                              ResourceLimits limits);

/// This is the worker's side of runIsolated(). It ends the process.
[[noreturn]] void serveIsolatedTask(const IsolatedTasks& tasks);

}  // namespace mainimage
