#include "runtime/compare/explore/budget.h"

#include <algorithm>
#include <cmath>

#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {
namespace {

constexpr double kOperationsPerDraw = 1.2e6;  // This includes reading the result back.
constexpr double kOperationsPerRenderer = 3e6;
constexpr double kOperationsPerScriptStart = 4e8;
constexpr double kOperationsPerScriptFrame = 1e7;
constexpr double kOperationsPerImageTexel = 30;
constexpr double kOperationsPerFloatTexel = 200;
constexpr double kCoverageShare = .6;  // Measuring coverage adds this share of a pass's cost.

constexpr double kMinArea = 1000;
// A shader with feedback may keep its state in pixels at fixed places.
constexpr double kMinFeedbackArea = 3000;
constexpr int kMinFeedbackSide = 40;
constexpr int kMaxCellSize = 128;
constexpr double kDemandedOverrun = 4;
constexpr double kMaxOverrunForOneSetting = 12;
constexpr int kFramesToAfford = 40;  // A sweep that cannot afford this many has brief trials.

/// The sides are multiples of 8, so that few pixel centres lie exactly on an edge of the scene, where
/// rounding decides.
Size withArea(Size size, double area, const InputSpace& space) {
  const int minSide = space.hasFeedback ? kMinFeedbackSide : 8;
  const double scale = std::sqrt(area / static_cast<double>(size.area()));
  if (scale >= 1) return size;
  const auto side = [&](int pixels) {
    return std::max(8 * static_cast<int>(std::lround(pixels * scale / 8)), minSide);
  };
  return {side(size.width), side(size.height)};
}

double minAreaOf(const InputSpace& space) {
  return space.hasFeedback ? kMinFeedbackArea : kMinArea;
}

}  // namespace

Size smallestSizeLike(Size size, const InputSpace& space) {
  return withArea(size, minAreaOf(space), space);
}

void CostModel::addSide(const CompiledShader& shader, const Coverage& coverage) {
  perTrial += shader.shader.script ? kOperationsPerScriptStart : kOperationsPerRenderer;
  if (shader.shader.script) perFrame += kOperationsPerScriptFrame;
  for (const Step& step : shader.plan.steps) {
    const double operations = coverage.operationsOf(step.pass);
    const double draws = coverage.isIncomplete(step.pass) ? 1 + kCoverageShare : 1;
    perFrame += draws * kOperationsPerDraw;
    if (step.target == kCubeTarget) {
      const CompiledPass& pass = shader.passes[step.pass];
      const bool changes =
          step.hasFeedback || pass.uses(UniformSemantic::Seconds) || pass.uses(UniformSemantic::Frame);
      const gl::TextureLayout& cube = shader.targets[kCubeTarget];
      (changes ? perFrame : perTrial) +=
          static_cast<double>(cube.size.area()) * cube.faceCount() * (operations + kOperationsPerFloatTexel);
    } else if (step.target == kImageTarget) {
      perPixel += kOperationsPerImageTexel;
      perImagePixel += draws * operations;
    } else {
      perPixel += draws * operations + kOperationsPerFloatTexel;
    }
  }
}

double CostModel::ofFrame(Size size, int cellSize) const {
  const double drawnShare = cellSize == 0 ? 1 : std::pow(1.0 * kSampledTileSide / cellSize, 2);
  return perFrame + static_cast<double>(size.area()) * (perPixel + drawnShare * perImagePixel);
}

double CostModel::ofTrial(const Trial& trial, const InputSpace& space, int cellSize) const {
  int frames = leadInFramesOf(trial, space);
  for (const Setting& setting : trial.settings) frames += frameCountOf(setting, trial, space);
  return perTrial + frames * ofFrame(trial.size, cellSize);
}

SweepPlan planSweep(Sweep sweep, double allowance, const CostModel& costs, const InputSpace& space,
                    bool canSample) {
  const double limit = allowance * (sweep.isDemanded ? kDemandedOverrun : 1);
  const bool isBrief = kFramesToAfford * costs.ofFrame(smallestSizeLike(space.job.size, space)) > limit;
  std::vector<PlannedTrial> planned;
  for (Trial& trial : sweep.trials) {
    trial.isBrief |= isBrief;
    trial.keepsSize |= !space.variesSize;
    const Size size = trial.size;
    planned.push_back({std::move(trial), size});
  }
  const auto totalCost = [&] {
    double sum = 0;
    for (const PlannedTrial& each : planned) sum += costs.ofTrial(each.trial, space, each.cellSize);
    return sum;
  };
  // A sweep that is not demanded trades frames for pixels once drawing them costs less than the frame itself.
  const double freeArea = sweep.isDemanded ? 0 : costs.perFrame / (costs.perPixel + costs.perImagePixel);
  double area = 0;
  for (const PlannedTrial& each : planned) area = std::max(area, static_cast<double>(each.fullSize.area()));
  while (totalCost() > allowance && area > std::max(minAreaOf(space), freeArea)) {
    area *= .8;
    for (auto& [trial, fullSize, cellSize] : planned) {
      const double side = kSampledTileSide * std::sqrt(static_cast<double>(fullSize.area()) / area);
      const int tiles = std::min(static_cast<int>(side), kMaxCellSize) / kSampledTileSide;
      if (!trial.keepsSize) trial.size = withArea(fullSize, area, space);
      if (trial.keepsSize && canSample && tiles > 1) cellSize = tiles * kSampledTileSide;
    }
  }

  SweepPlan plan;
  double spent = 0;
  for (PlannedTrial& each : planned) {
    const double frameCost = costs.ofFrame(each.trial.size, each.cellSize);
    double cost = costs.perTrial + leadInFramesOf(each.trial, space) * frameCost;
    std::vector<Setting>& settings = each.trial.settings;
    std::size_t count = 0;
    for (; count < settings.size(); ++count) {
      const double more = frameCountOf(settings[count], each.trial, space) * frameCost;
      const bool isFirst = plan.trials.empty() && count == 0 && sweep.isDemanded;
      if (spent + cost + more > (isFirst ? kMaxOverrunForOneSetting * allowance : limit)) break;
      cost += more;
    }
    plan.isComplete &= count == settings.size();
    if (count == 0) continue;
    settings.resize(count);
    spent += cost;
    plan.trials.push_back(std::move(each));
  }
  return plan;
}

}  // namespace mainimage::compare
