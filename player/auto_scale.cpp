#include "player/auto_scale.h"

#include <algorithm>

#include "player/kiosk/renderer/active_shader.h"

namespace mainimage {
namespace {

// A resize disturbs the buffers of a feedback shader, so its scale changes only during its first frames.
constexpr std::chrono::seconds kTimeToScaleFeedback(2);
// A frame that takes this long is not waited for. Its progress so far tells what it costs.
constexpr std::chrono::milliseconds kVerySlowFrameTime(500);

}  // namespace

void AutoScale::observe(const PlaybackSession& session, kiosk::Duration drawingTime, bool hasFinishedFrame) {
  if (session.isPrerolling() || (session.shader().plan.hasFeedback() && timePlayed_ > kTimeToScaleFeedback))
    return;
  const kiosk::FrameBudget budget = kiosk::budgetFor(session.shader(), budget_);
  timePlayed_ += drawingTime;
  timeInFrame_ += drawingTime;
  const double seconds = kiosk::toSeconds(timeInFrame_);
  if (hasFinishedFrame && !session.isStill())
    controller_.observe(seconds, budget, std::chrono::steady_clock::now());
  if (session.drawingSince() && timeInFrame_ < kVerySlowFrameTime) return;
  if (session.drawingSince())
    controller_ = {seconds / (scale() * scale() * std::max(session.progress(), 1e-3)), budget};
  timeInFrame_ = {};
}

}  // namespace mainimage
