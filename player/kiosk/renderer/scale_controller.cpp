#include "player/kiosk/renderer/scale_controller.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mainimage::kiosk {
namespace {

// Shares of the goal. Between the two, nothing changes.
constexpr double kAimedLoad = 0.7;
constexpr double kHighestLoad = 0.88;
constexpr double kStepsPerHalving = 8;
constexpr Duration kSamplingTime = std::chrono::milliseconds(300);
constexpr Duration kMaxSampling = std::chrono::milliseconds(1500);
constexpr std::size_t kFewestSamples = 7;  // So that a few hiccups are not the median.
constexpr Duration kMaxCalm = std::chrono::minutes(15);

double scaleFor(double fullSeconds, ScaleController::Goal goal) {
  const double exact = std::sqrt(kAimedLoad * goal.seconds / std::max(fullSeconds, 1e-9));
  const double stepped = std::exp2(std::floor(std::log2(exact) * kStepsPerHalving) / kStepsPerHalving);
  return std::clamp(stepped, goal.minScale, 1.0);
}

}  // namespace

ScaleController::ScaleController(double fullSeconds, Goal goal, bool isLocked)
    : scale_(scaleFor(fullSeconds, goal)), fullSeconds_(fullSeconds), isLocked_(isLocked) {}

void ScaleController::observe(double seconds, Goal goal, TimePoint now) {
  // The first frame at a size also makes the textures, and draws the passes that never change.
  if (!samplingSince_) {
    samplingSince_ = now;
    return;
  }
  samples_.push_back(seconds);
  const Duration needed = samples_.size() < kFewestSamples ? kMaxSampling : kSamplingTime;
  if (samples_.size() < 2 || now - *samplingSince_ < needed) return;
  const auto median = samples_.begin() + (std::ssize(samples_) - 1) / 2;
  std::ranges::nth_element(samples_, median);
  samplingSince_ = now;
  judge(*median, goal, now);
  samples_.clear();
}

void ScaleController::judge(double seconds, Goal goal, TimePoint now) {
  const double fullSeconds = seconds / (scale_ * scale_);
  fullSeconds_ = std::lerp(fullSeconds_, fullSeconds, 0.3);
  if (isLocked_) return;
  const double fitting = scaleFor(fullSeconds, goal);
  if (fitting < scale_ && seconds > kHighestLoad * goal.seconds) {
    if (std::exchange(hasRisen_, false)) calmNeeded_ = std::min(4 * calmNeeded_, kMaxCalm);
    return moveTo(fitting);
  }
  if (fitting <= scale_) return calmSince_.reset();
  calmScale_ = calmSince_ ? std::min(calmScale_, fitting) : fitting;
  calmSince_ = calmSince_.value_or(now);
  if (now - *calmSince_ < calmNeeded_) return;
  hasRisen_ = true;
  moveTo(calmScale_);
}

void ScaleController::moveTo(double scale) {
  scale_ = scale;
  samplingSince_.reset();
  calmSince_.reset();
}

}  // namespace mainimage::kiosk
