#pragma once

#include "compat/base/json.h"
#include "player/kiosk/scheduler/scheduler.h"

namespace mainimage::kiosk {

/// What `remote status --json` prints of the show. `heartbeat` is the renderer's last, if there is one.
[[nodiscard]] Json statusOf(const Scheduler& scheduler, const std::optional<report::Heartbeat>& heartbeat,
                            TimePoint now);

}  // namespace mainimage::kiosk
