#include "player/kiosk/renderer/scale_controller.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mainimage::kiosk {
namespace {

// These are shares of the frame budget. Between the two, the scale stays as it is.
constexpr double kTargetLoad = 0.7;
constexpr double kMaxLoad = 0.88;
constexpr double kStepsPerHalving = 8;
constexpr Duration kSamplingTime = std::chrono::milliseconds(300);
constexpr Duration kMaxSamplingTime = std::chrono::milliseconds(1500);
constexpr std::size_t kMinSamples = 7;  // A few slow frames must not become the median.
constexpr Duration kMaxRaiseDelay = std::chrono::minutes(15);

double scaleFor(double fullSeconds, FrameBudget budget) {
  const double exact = std::sqrt(kTargetLoad * budget.seconds / std::max(fullSeconds, 1e-9));
  const double stepped = std::exp2(std::floor(std::log2(exact) * kStepsPerHalving) / kStepsPerHalving);
  return std::clamp(stepped, budget.minScale, 1.0);
}

}  // namespace

void CostEstimator::observe(double seconds) {
  samples_.push_back(seconds);
  if (samples_.size() < 3) return;
  const double fastest = std::ranges::min(std::exchange(samples_, {}));
  // A frame has a fixed cost, such as a cubemap's, and a cost per pixel. The previous test size had a quarter
  // of the pixels, so the difference in time is 3/4 of the cost of this frame's pixels.
  const double pixelSeconds = std::clamp((fastest - previousFastest_.value_or(0)) * 4 / 3, 0.0, fastest);
  const auto predict = [&](double scale) {
    return fastest + pixelSeconds * (scale * scale / (scale_ * scale_) - 1);
  };
  const bool seemsTooSlow = predict(budget_.minScale) > kMaxFrameSeconds;
  // Short timings are mostly noise, so a longer one is required before a shader is rejected as too slow.
  const bool isReliable = previousFastest_ && fastest > (seemsTooSlow ? 0.1 : budget_.seconds / 5);
  if (isReliable || fastest > kMaxFrameSeconds / 2 || scale_ >= 0.5) {
    fullSeconds_ = predict(1);
    isTooSlow_ = seemsTooSlow;
  }
  previousFastest_ = fastest;
  scale_ *= 2;
}

ScaleController::ScaleController(double fullSeconds, FrameBudget budget, bool isLocked)
    : scale_(scaleFor(fullSeconds, budget)), fullSeconds_(fullSeconds), isLocked_(isLocked) {}

void ScaleController::observe(double seconds, FrameBudget budget, TimePoint now) {
  // The first frame at a size is left out, since it also allocates textures and draws the constant passes.
  if (!samplingSince_) {
    samplingSince_ = now;
    return;
  }
  samples_.push_back(seconds);
  const Duration needed = samples_.size() < kMinSamples ? kMaxSamplingTime : kSamplingTime;
  if (samples_.size() < 2 || now - *samplingSince_ < needed) return;
  const auto median = samples_.begin() + (std::ssize(samples_) - 1) / 2;
  std::ranges::nth_element(samples_, median);
  samplingSince_ = now;
  adjust(*median, budget, now);
  samples_.clear();
}

void ScaleController::adjust(double seconds, FrameBudget budget, TimePoint now) {
  const double fullSeconds = seconds / (scale_ * scale_);
  fullSeconds_ = std::lerp(fullSeconds_, fullSeconds, 0.3);
  if (isLocked_) return;
  const double fitting = scaleFor(fullSeconds, budget);
  if (fitting < scale_ && seconds > kMaxLoad * budget.seconds) {
    if (std::exchange(wasRaised_, false)) raiseDelay_ = std::min(4 * raiseDelay_, kMaxRaiseDelay);
    scale_ = fitting;
  } else {
    if (fitting <= scale_) return headroomSince_.reset();
    headroomScale_ = headroomSince_ ? std::min(headroomScale_, fitting) : fitting;
    headroomSince_ = headroomSince_.value_or(now);
    if (now - *headroomSince_ < raiseDelay_) return;
    wasRaised_ = true;
    scale_ = headroomScale_;
  }
  samplingSince_ = headroomSince_ = std::nullopt;
}

}  // namespace mainimage::kiosk
