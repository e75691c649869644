#pragma once

#include "compat/base/json.h"
#include "player/kiosk/scheduler/scheduler.h"

namespace mainimage::kiosk {

/// Returns the scheduler's part of what `remote status --json` prints.
[[nodiscard]] Json statusOf(const Scheduler& scheduler, const std::optional<report::Heartbeat>& heartbeat,
                            TimePoint now);

}  // namespace mainimage::kiosk
