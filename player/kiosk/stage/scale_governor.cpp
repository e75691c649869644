#include "player/kiosk/stage/scale_governor.h"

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
constexpr Duration kLongestSampling = std::chrono::milliseconds(1500);
constexpr std::size_t kFewestSamples = 7;  // So that a few hiccups are not the median.
constexpr Duration kLongestCalm = std::chrono::minutes(15);

double scaleFor(double fullSeconds, ScaleGovernor::Goal goal) {
  const double exact = std::sqrt(kAimedLoad * goal.seconds / std::max(fullSeconds, 1e-9));
  const double stepped = std::exp2(std::floor(std::log2(exact) * kStepsPerHalving) / kStepsPerHalving);
  return std::clamp(stepped, goal.lowestScale, 1.0);
}

}  // namespace

ScaleGovernor::ScaleGovernor(double fullSeconds, Goal goal, bool isLocked)
    : scale_(scaleFor(fullSeconds, goal)), fullSeconds_(fullSeconds), isLocked_(isLocked) {}

void ScaleGovernor::observe(double seconds, Goal goal, Moment now) {
  // The first frame at a size also makes the textures, and draws the passes that never change.
  if (!samplingSince_) {
    samplingSince_ = now;
    return;
  }
  samples_.push_back(seconds);
  const Duration needed = samples_.size() < kFewestSamples ? kLongestSampling : kSamplingTime;
  if (samples_.size() < 2 || now - *samplingSince_ < needed) return;
  const auto median = samples_.begin() + (std::ssize(samples_) - 1) / 2;
  std::ranges::nth_element(samples_, median);
  samplingSince_ = now;
  judge(*median, goal, now);
  samples_.clear();
}

void ScaleGovernor::judge(double seconds, Goal goal, Moment now) {
  const double fullSeconds = seconds / (scale_ * scale_);
  fullSeconds_ = std::lerp(fullSeconds_, fullSeconds, 0.3);
  if (isLocked_) return;
  const double fitting = scaleFor(fullSeconds, goal);
  if (fitting < scale_ && seconds > kHighestLoad * goal.seconds) {
    if (std::exchange(hasRisen_, false)) calmNeeded_ = std::min(4 * calmNeeded_, kLongestCalm);
    return moveTo(fitting);
  }
  if (fitting <= scale_) return calmSince_.reset();
  calmScale_ = calmSince_ ? std::min(calmScale_, fitting) : fitting;
  calmSince_ = calmSince_.value_or(now);
  if (now - *calmSince_ < calmNeeded_) return;
  hasRisen_ = true;
  moveTo(calmScale_);
}

void ScaleGovernor::moveTo(double scale) {
  scale_ = scale;
  samplingSince_.reset();
  calmSince_.reset();
}

}  // namespace mainimage::kiosk
