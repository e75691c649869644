#include "runtime/compare/experiment/scorer.h"

#include <algorithm>

namespace mainimage::compare {
namespace {

// Below this fraction of wrong pixels, a sparse sample has too few of them to tell hypotheses apart.
constexpr double kMinSampledFraction = 0.01;

}  // namespace

Scorer::Scorer(Experiment& experiment, const FrameSet& start, const FrameSet& expected, Deadline deadline)
    : experiment_(experiment), start_(start), expected_(expected), deadline_(deadline) {
  if (!experiment.canSample()) return;
  for (const auto& [index, image] : expected) sampled_[index] = experiment.sampleOf(image);
}

void Scorer::focusOn(const Combination& combination) {
  focusOn(experiment_.render(combination, indicesOf(expected_)));
}

void Scorer::focusOn(const FrameSet& drawn) {
  wrong_ = wrongFractions(drawn, expected_, experiment_.scenario().tolerance);
  // Even if no pixel is wrong, a faint difference may have a cause.
  std::map<std::size_t, double> fractions = wrong_.empty() ? wrongFractions(drawn, expected_, {0}) : wrong_;
  if (fractions.empty()) fractions[expected_.begin()->first] = 0;
  const auto worst = std::ranges::max_element(fractions, {}, [](const auto& entry) { return entry.second; });
  // The first frame is always scored. A wrong time scale does not affect it, so a combination that explains
  // every other mistake scores well there.
  probes_ = {expected_.begin()->first, fractions.begin()->first};
  if (!experiment_.shader().plan.hasFeedback()) {
    probes_.insert({worst->first, std::next(fractions.begin(), std::ssize(fractions) / 2)->first});
  } else {
    // Feedback is replayed from the start, so later frames cost more.
    const auto clear =
        std::ranges::find_if(fractions, [&](const auto& entry) { return entry.second >= worst->second / 8; });
    probes_.insert(clear->first);
    if (fractions.size() > 1) probes_.insert(std::next(fractions.begin())->first);
  }
  const bool isWidespread = std::ranges::any_of(probes_, [&](std::size_t index) {
    return fractions.contains(index) && fractions.at(index) >= kMinSampledFraction;
  });
  sampling_ = isWidespread && !sampled_.empty() ? Sampling::Sparse : Sampling::Whole;
}

double Scorer::distanceOf(const Combination& combination, double bound) {
  return distanceAt(probes_, combination, bound);
}

double Scorer::distanceAt(const std::set<std::size_t>& indices, const Combination& combination,
                          double bound) {
  if (isOutOfTime()) return kInfinite;
  const FrameSet& expected = sampling_ == Sampling::Sparse ? sampled_ : expected_;
  double mean = 0;
  experiment_.run(combination, indices, sampling_, [&](std::size_t index, const Image& image) {
    mean += distance(image, expected.at(index)) / static_cast<double>(indices.size());
    return mean <= bound;
  });
  return mean <= bound ? mean : kInfinite;
}

Agreement Scorer::agreementOf(const Combination& combination) {
  return compare::agreementOf(experiment_, combination, experiment_.render(combination, indicesOf(expected_)),
                              expected_);
}

bool Scorer::isExact(const Combination& combination) {
  bool isSame = true;
  experiment_.run(
      combination, indicesOf(expected_), Sampling::Whole, [&](std::size_t index, const Image& image) {
        isSame = !firstOf(wrongPixels(image, expected_.at(index), experiment_.scenario().tolerance));
        return isSame;
      });
  return isSame;
}

}  // namespace mainimage::compare
