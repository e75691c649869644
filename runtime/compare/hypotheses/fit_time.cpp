#include <algorithm>
#include <cmath>

#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

using Cost = std::function<double(double)>;

constexpr int kRefinedMinima = 3;
constexpr int kBisections = 14;
constexpr double kOffsetStep = 0.04;
constexpr double kLogScaleStep = 0.04;

std::vector<double> evenlySpaced(double first, double last, double step) {
  std::vector<double> grid(static_cast<std::size_t>((last - first) / step) + 1);
  for (std::size_t i = 0; i < grid.size(); ++i) grid[i] = first + step * static_cast<double>(i);
  return grid;
}

std::vector<double> roundScales() {
  std::vector<double> scales = evenlySpaced(0.1, 2.01, 0.1);
  scales.insert(scales.end(), {-1, 0.01, 0.25, 0.75, 2.5, 4, 5, 10, 20, 100});
  return scales;
}

/// Returns the cost and the position of the minimum within about `step` of `x`.
std::pair<double, double> descend(const Cost& cost, double x, double step) {
  std::pair best(cost(x), x);
  for (int round = 0; round < kBisections; ++round) {
    step /= 2;
    best = std::min({best,
                     {cost(best.second - step), best.second - step},
                     {cost(best.second + step), best.second + step}});
  }
  return best;
}

/// Finds a few local minima of the cost function `rough`, whose minima are broad, and then selects and
/// refines the best with `fine`, whose minima are sharp.
double minimize(const Cost& rough, const Cost& fine, const std::vector<double>& grid, double step) {
  std::vector<double> costs(grid.size());
  std::ranges::transform(grid, costs.begin(), rough);
  std::vector<std::pair<double, double>> valleys;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const bool isBeside = i > 0 && grid[i] - grid[i - 1] < 2 * step;
    if ((!isBeside || costs[i] < costs[i - 1]) &&
        (i + 1 == grid.size() || costs[i] <= costs[i + 1] || grid[i + 1] - grid[i] > 2 * step))
      valleys.emplace_back(costs[i], grid[i]);
  }
  std::ranges::sort(valleys);
  valleys.resize(std::min<std::size_t>(valleys.size(), kRefinedMinima));
  std::pair best(Scorer::kInfinite, 0.0);
  for (const auto& valley : valleys) {
    const double bottom = descend(rough, valley.second, step).second;
    best = std::min(best, {fine(bottom), bottom});
  }
  return descend(fine, best.second, step / 16).second;
}

double roundedTo(int digits, double value) {
  const double unit = std::pow(10.0, digits - 1 - std::floor(std::log10(std::abs(value))));
  return std::round(value * unit) / unit;
}

/// A time scale has no effect at time 0, and a single image cannot tell a scale from an offset.
bool mayBeScaled(const Scorer& scorer) {
  const ScenarioFrame& firstWrong =
      scorer.experiment().scenario().frames[scorer.wrongFrames().begin()->first];
  return firstWrong.input.seconds != 0 && scorer.expected().size() > 1;
}

bool mayBeTime(const Scorer& scorer) {
  return !scorer.wrongFrames().empty() && scorer.experiment().shader().uses(UniformSemantic::Seconds);
}

}  // namespace

Hypotheses roundTimes(const Scorer& scorer) {
  if (!mayBeTime(scorer)) return {};
  const bool scales = mayBeScaled(scorer);
  Hypotheses list;
  for (const double number : scales ? roundScales() : evenlySpaced(0.5, 20, 0.5))
    list.push_back(scales ? timeScale(number) : timeOffset(number));
  return list;
}

Hypotheses fitTime(Scorer& scorer, const Combination& combination) {
  if (!mayBeTime(scorer)) return {};
  const std::vector<ScenarioFrame>& frames = scorer.experiment().scenario().frames;
  const std::size_t firstWrong = scorer.wrongFrames().begin()->first;
  const auto costOf = [&](const std::function<Hypothesis(double)>& make,
                          const std::set<std::size_t>& at) -> Cost {
    return [&, make, at](double x) {
      return at.empty() ? scorer.distanceOf(combination + make(x))
                        : scorer.distanceAt(at, combination + make(x));
    };
  };
  Hypotheses list;
  const auto addRoundings = [&](Hypothesis (*make)(double), double value) {
    for (int digits = 1; digits <= 6 && value != 0; ++digits) {
      list.push_back(make(roundedTo(digits, value)));
      if (digits <= 3) list.push_back(make(1 / roundedTo(digits, 1 / value)));
    }
  };

  if (mayBeScaled(scorer)) {
    std::set<std::size_t> early;
    for (const auto& entry : scorer.wrongFrames()) {
      if (early.size() < 2 && (early.empty() || frames[entry.first].input.seconds > 0.25))
        early.insert(entry.first);
    }
    const auto byLog = [](double logarithm) { return timeScale(std::exp(logarithm)); };
    addRoundings(timeScale, std::exp(minimize(costOf(byLog, early), costOf(byLog, {}),
                                              evenlySpaced(std::log(0.01), std::log(120), kLogScaleStep),
                                              kLogScaleStep)));

    if (std::ranges::any_of(
            list, [&](const Hypothesis& scale) { return scorer.distanceOf(combination + scale, 0) == 0; }))
      return list;
  }
  std::vector<double> offsets = evenlySpaced(-3, 13, kOffsetStep);
  offsets.insert(offsets.end(), {15, 20, 25, 30, 40, 50, 60, 100, 120, 300, 1000, 3600});
  addRoundings(timeOffset,
               minimize(costOf(timeOffset, {firstWrong}), costOf(timeOffset, {}), offsets, kOffsetStep));
  return list;
}

}  // namespace mainimage::compare
