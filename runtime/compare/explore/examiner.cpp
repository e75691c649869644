#include "runtime/compare/explore/examiner.h"

#include <algorithm>
#include <utility>

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxSuspects = 4;
constexpr std::size_t kMaxDoubts = 3;
// After this time, a float's rounding of iTime alone makes visible noise.
constexpr double kLatestPreciseSeconds = 64;

/// Returns the frames with the most wrong pixels. With feedback, a later frame costs more to replay, so it
/// returns the first that is half as wrong as the worst.
std::vector<std::size_t> suspectsOf(const std::vector<FrameError>& errors, bool hasFeedback) {
  const auto wrongAt = [&](std::size_t index) { return errors[index].wrongFraction; };
  std::vector<std::size_t> suspects;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    if (wrongAt(index) > 0) suspects.push_back(index);
  }
  std::ranges::stable_sort(suspects, std::greater(), wrongAt);
  if (hasFeedback && !suspects.empty()) {
    const double enough = wrongAt(suspects.front()) / 2;
    std::erase_if(suspects, [&](std::size_t index) { return wrongAt(index) < enough; });
    return {std::ranges::min(suspects)};
  }
  suspects.resize(std::min(suspects.size(), kMaxSuspects));
  return suspects;
}

}  // namespace

std::optional<Finding> Examiner::examine(const PlannedTrial& planned, const Scenario& scenario,
                                         const Observation& observed) {
  Trial full = planned.trial;
  full.size = planned.fullSize;
  Trial usual = planned.trial;
  usual.size = space_.job.size;
  for (const std::size_t index : suspectsOf(observed.measured.frameErrors, space_.hasFeedback)) {
    const Image& image = observed.original.at(index);
    const Image& other = observed.port.at(index);
    if (firstOf(wrongAlphas(image, other, scenario.tolerance))) return excerpt(scenario, index);
    if (planned.cellSize != 0) {
      // A large frame is slow to draw whole, and a port that rounds differently has wrong pixels in each.
      if (hasSeenRounding_ && !hasSolidPatch(wrongPixels(image, other, scenario.tolerance), image.size))
        continue;
      if (std::optional<Finding> finding = confirm(full, index)) return finding;
      continue;
    }
    const Agreement agreement = judge(scenario, observed, index);
    if (agreement != Agreement::Differs)
      doubts_.push_back({observed.measured.frameErrors[index].wrongFraction, planned, index});
    if (agreement <= Agreement::Rounding) continue;
    // The search for a cause works best at the usual size, and noise may be an accident of another one.
    if (agreement == Agreement::Noise || !space_.hasFeedback) {
      if (std::optional<Finding> finding = confirm(usual, index)) return finding;
    }
    if (agreement != Agreement::Differs) continue;
    if (!space_.hasFeedback && full.size != usual.size && full.size != scenario.size) {
      if (std::optional<Finding> finding = confirm(full, index)) return finding;
    }
    return excerpt(scenario, index);
  }
  return std::nullopt;
}

std::optional<Finding> Examiner::reexamine() {
  std::ranges::stable_sort(doubts_, std::greater(), &Doubt::wrongFraction);
  for (std::size_t i = 0; i < std::min(doubts_.size(), kMaxDoubts); ++i) {
    Trial trial = doubts_[i].planned.trial;
    if (space_.hasFeedback || trial.size == doubts_[i].planned.fullSize) continue;
    trial.size = doubts_[i].planned.fullSize;
    if (std::optional<Finding> finding = confirm(trial, doubts_[i].frame)) return finding;
  }
  return std::nullopt;
}

std::optional<Finding> Examiner::worstOfRounding() {
  if (doubts_.empty()) return std::nullopt;
  const Doubt& worst = *std::ranges::max_element(doubts_, {}, &Doubt::wrongFraction);
  return excerpt(scenarioOf(worst.planned.trial, space_).scenario, worst.frame);
}

Finding Examiner::excerpt(const Scenario& scenario, std::size_t index) {
  Finding finding{{scenario.size, {}, scenario.tolerance}};
  std::vector<ScenarioFrame>& frames = finding.scenario.frames;
  if (space_.hasFeedback) {
    frames.assign(scenario.frames.begin(), scenario.frames.begin() + static_cast<std::ptrdiff_t>(index) + 1);
    // The earlier key frames rule out causes that would show sooner.
    for (std::size_t i = 2; i < index; ++i) {
      if (i != index / 4 && i != index / 2) frames[i].role = FrameRole::Feedback;
    }
  } else {
    frames = {{space_.job.input.at(0), FrameRole::Key}, scenario.frames[index]};
  }
  addTestSignals(finding.scenario, *original_.compiled, *port_.compiled);
  finding.observed = runSideBySide(finding.scenario, original_.compiled, port_.compiled);
  drawn_.emplace_back(scenario.size, frames.size());
  return finding;
}

double Examiner::takeCost(const CostModel& costs) {
  double cost = 0;
  for (const auto& [size, frames] : std::exchange(drawn_, {})) cost += frames * costs.ofFrame(size);
  return cost;
}

Agreement Examiner::judge(const Scenario& scenario, const Observation& observed, std::size_t index) {
  try {
    if (experiment_) experiment_->switchTo(scenario);
    if (!experiment_) experiment_.emplace(scenario, original_);
  } catch (const ShaderError&) {
    return Agreement::Differs;  // Instrumentation can push a shader over a limit, and diagnose() says so.
  }
  drawn_.emplace_back(scenario.size, 2.0 * static_cast<double>(space_.hasFeedback ? index + 1 : 1));
  const Agreement agreement = agreementOf(*experiment_, {}, {{index, observed.original.at(index)}},
                                          {{index, observed.port.at(index)}});
  hasSeenRounding_ |= agreement == Agreement::Rounding || agreement == Agreement::Noise;
  return agreement;
}

std::optional<Finding> Examiner::confirm(const Trial& trial, std::size_t index) {
  Finding finding = excerpt(scenarioOf(trial, space_).scenario, index);
  const std::size_t last = finding.scenario.frames.size() - 1;
  const Agreement agreement = judge(finding.scenario, finding.observed, last);
  const bool isExpectedNoise =
      finding.scenario.frames[last].input.seconds > kLatestPreciseSeconds || trial.size != space_.job.size;
  if (agreement == Agreement::Differs || (agreement == Agreement::Noise && !isExpectedNoise)) return finding;
  return std::nullopt;
}

}  // namespace mainimage::compare
