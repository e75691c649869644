#pragma once

#include "compat/os/isolation.h"

namespace mainimage {

/// Returns everything that runIsolated() can run.
[[nodiscard]] IsolatedTasks workerTasks();

}  // namespace mainimage
