#include "runtime/compare/experiment/scorer.h"

#include <algorithm>

namespace mainimage::compare {
namespace {

// Below this share of wrong pixels, a sample holds too few of them to tell theories apart.
constexpr double kLeastSampledShare = 0.01;

}  // namespace

Scorer::Scorer(Experiment& experiment, const FrameSet& start, const FrameSet& wanted, Deadline deadline)
    : experiment_(experiment), start_(start), wanted_(wanted), deadline_(deadline) {
  if (!experiment.canSample()) return;
  for (const auto& [moment, picture] : wanted) sampled_[moment] = experiment.sampleOf(picture);
}

void Scorer::focusOn(const Theory& theory) {
  focusOn(experiment_.film(theory, momentsOf(wanted_)));
}

void Scorer::focusOn(const FrameSet& drawn) {
  wrong_ = wrongShares(drawn, wanted_, experiment_.scenario().tolerance);
  // Where no pixel is wrong, a faint difference may still be explained.
  std::map<std::size_t, double> shares = wrong_.empty() ? wrongShares(drawn, wanted_, {0}) : wrong_;
  if (shares.empty()) shares[wanted_.begin()->first] = 0;
  const auto worst = std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; });
  // The first moment is blind to the speed of time, so it credits half of an explanation.
  probes_ = {wanted_.begin()->first, shares.begin()->first};
  if (!experiment_.shader().plan.hasFeedback()) {
    probes_.insert({worst->first, std::next(shares.begin(), std::ssize(shares) / 2)->first});
  } else {
    // Feedback is replayed from the start, so late moments cost more.
    const auto clear =
        std::ranges::find_if(shares, [&](const auto& entry) { return entry.second >= worst->second / 8; });
    probes_.insert(clear->first);
    if (shares.size() > 1) probes_.insert(std::next(shares.begin())->first);
  }
  const bool isWidespread = std::ranges::any_of(probes_, [&](std::size_t moment) {
    return shares.contains(moment) && shares.at(moment) >= kLeastSampledShare;
  });
  sampling_ = isWidespread && !sampled_.empty() ? Sampling::Sparse : Sampling::Whole;
}

double Scorer::distanceOf(const Theory& theory, double bound) {
  return distanceAt(probes_, theory, bound);
}

double Scorer::distanceAt(const std::set<std::size_t>& moments, const Theory& theory, double bound) {
  if (isOutOfTime()) return kFar;
  const FrameSet& wanted = sampling_ == Sampling::Sparse ? sampled_ : wanted_;
  double mean = 0;
  experiment_.run(theory, moments, sampling_, [&](std::size_t moment, const Image& picture) {
    mean += distance(picture, wanted.at(moment)) / static_cast<double>(moments.size());
    return mean <= bound;
  });
  return mean <= bound ? mean : kFar;
}

Agreement Scorer::agreementOf(const Theory& theory) {
  return compare::agreementOf(experiment_, theory, experiment_.film(theory, momentsOf(wanted_)), wanted_);
}

bool Scorer::isExact(const Theory& theory) {
  bool isSame = true;
  experiment_.run(theory, momentsOf(wanted_), Sampling::Whole, [&](std::size_t moment, const Image& picture) {
    isSame = !firstOf(wrongPixels(picture, wanted_.at(moment), experiment_.scenario().tolerance));
    return isSame;
  });
  return isSame;
}

}  // namespace mainimage::compare
