#pragma once

#include "compat/base/json.h"
#include "player/kiosk/direction/director.h"

namespace mainimage::kiosk {

/// What `remote status --json` prints of the show. `pulse` is the renderer's last, if there is one.
[[nodiscard]] Json statusOf(const Director& director, const std::optional<report::Pulse>& pulse, Moment now);

}  // namespace mainimage::kiosk
