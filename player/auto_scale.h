#pragma once

#include <optional>

#include "player/kiosk/renderer/scale_controller.h"
#include "player/session/playback_session.h"

namespace mainimage {

/// Makes the player's render scale follow the frame rate, with the kiosk's controller.
class AutoScale {
 public:
  explicit AutoScale(int refreshRate) : budget_{1.0 / refreshRate}, controller_(0, budget_) {}

  /// Call this after each PlaybackSession::advance(), with the time that it took until the GPU was done.
  void observe(const PlaybackSession& session, kiosk::Duration drawingTime, bool hasFinishedFrame);
  [[nodiscard]] double scale() const { return controller_.scale(); }

 private:
  kiosk::FrameBudget budget_;
  kiosk::ScaleController controller_;
  kiosk::Duration timeInFrame_{};
  kiosk::Duration timePlayed_{};
};

}  // namespace mainimage
