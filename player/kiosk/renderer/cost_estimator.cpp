#include "player/kiosk/renderer/cost_estimator.h"

#include <algorithm>

namespace mainimage::kiosk {
namespace {

constexpr int kFramesPerScale = 3;  // The quickest counts.
constexpr double kLargestTrialScale = 0.5;
constexpr double kSurelyNoNoiseSeconds = 0.1;

}  // namespace

void CostEstimator::observe(double seconds) {
  quickest_ = frames_++ == 0 ? seconds : std::min(quickest_, seconds);
  if (frames_ < kFramesPerScale) return;
  // A frame has a cost of its own, such as a cubemap's, and one for each pixel. The last had a quarter of
  // those.
  const double forPixels = std::clamp((quickest_ - quickestBefore_.value_or(0)) * 4 / 3, 0.0, quickest_);
  const auto predict = [&](double scale) {
    return quickest_ + forPixels * (scale * scale / (scale_ * scale_) - 1);
  };
  const bool seemsTooSlow = predict(goal_.minScale) > kSlowestFrameSeconds;
  const bool isLongEnough = quickest_ > (seemsTooSlow ? kSurelyNoNoiseSeconds : goal_.seconds / 5);
  if ((isLongEnough && quickestBefore_) || quickest_ > kSlowestFrameSeconds / 2 ||
      scale_ >= kLargestTrialScale) {
    fullSeconds_ = predict(1);
    isTooSlow_ = seemsTooSlow;
    return;
  }
  quickestBefore_ = quickest_;
  scale_ *= 2;
  frames_ = 0;
}

}  // namespace mainimage::kiosk
