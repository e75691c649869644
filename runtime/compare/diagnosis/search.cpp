#include "runtime/compare/diagnosis/diagnose.h"

#include <algorithm>

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxMistakes = 3;
constexpr std::size_t kMaxTested = 4;
constexpr double kMinFractionForPairs = 0.01;  // This is a fraction of the pixels.
// Each ratio is the distance with a hypothesis, divided by the distance without it.
constexpr double kMaxRatioToContinue = 0.93;
constexpr double kMaxRatioToTest = 0.6;
constexpr double kMaxLossyRatioToTest = 0.9;  // No hypothesis removes compression artefacts.
constexpr double kMaxRatioForHint = 0.3;
constexpr double kNearlyExactRatio = 0.08;
constexpr double kTieRatio = 0.02;

struct Candidate {
  Combination combination;
  double distance = Scorer::kInfinite;
};

Hypotheses ofOtherKinds(Hypotheses hypotheses, const Hypothesis& known) {
  std::erase_if(hypotheses, [&](const Hypothesis& each) { return each.cause.id == known.cause.id; });
  return hypotheses;
}

class Search {
 public:
  Search(Scorer& scorer, const Combination& given, Agreement without, const Hypotheses& hypotheses)
      : scorer_(scorer), given_(given), without_(without) {
    for (const bool hasEvidence : {true, false}) {
      for (const Hypothesis& each : hypotheses) {
        if (each.hasEvidence == hasEvidence) (each.isSlow ? slow_ : fast_).push_back(each);
      }
    }
    // Many different mistakes give a blank image, so a blank image only confirms hypotheses that have other
    // evidence.
    if (std::ranges::all_of(scorer.expected(),
                            [](const auto& entry) { return isOneColor(entry.second, entry.second, {0}); })) {
      for (Hypotheses* list : {&fast_, &slow_})
        std::erase_if(*list, [](const Hypothesis& each) { return !each.hasEvidence; });
    }
    fitsTime_ =
        std::ranges::any_of(fast_, [](const Hypothesis& each) { return each.cause.id == "time-scale"; });
  }

  Explanation run(Effort effort) {
    const std::vector<Candidate> singles = stepwise(effort);
    if (effort == Effort::Pairs && found_.empty()) tryPairs(singles);
    removeRedundant();
    return {found_, found_.empty() ? nearest_ : Combination()};
  }

 private:
  double focusOn(const Combination& combination) {
    combination.empty() ? scorer_.focusOnStart() : scorer_.focusOn(given_ + combination);
    return scorer_.distanceOf(given_ + combination);
  }

  /// Adds each hypothesis to `combination` in turn, and returns the results whose distance is below `bound`.
  std::vector<Candidate> extend(const Combination& combination, const Hypotheses& hypotheses, double bound) {
    std::vector<Candidate> candidates;
    const auto consider = [&](Combination longer) {
      const double distance = scorer_.distanceOf(given_ + longer, bound);
      if (!(distance < bound)) return false;  // The bound is 0 if the sampled pixels already agree.
      candidates.push_back({std::move(longer), distance});
      return distance == 0;
    };
    for (const Hypothesis& next : hypotheses) {
      const auto isDuplicate = [&](const Hypothesis& known) {
        return known.cause.id == next.cause.id && known.passes == next.passes &&
               known.cause.message == next.cause.message && known.cause.location == next.cause.location &&
               known.cause.originalLocation == next.cause.originalLocation;
      };
      if (std::ranges::any_of(combination, isDuplicate)) continue;
      if (consider(combination + next) && confirm({candidates.back()}, bound)) break;
      if (!next.movesPixels || std::ranges::none_of(combination, &Hypothesis::movesPixels)) continue;
      consider(Combination{next} + combination);
    }
    return candidates;
  }

  /// Tests the closest candidates on every pixel of every frame. Returns whether one is an exact match.
  bool confirm(std::vector<Candidate> candidates, double before) {
    for (std::size_t tested = 0; !isExact_ && tested < kMaxTested && !candidates.empty(); ++tested) {
      const auto best = preferred(candidates, before);
      const bool isLossy =
          scorer_.experiment().scenario().tolerance.block > 1 && without_ > Agreement::Rounding;
      if (best->distance > (isLossy ? kMaxLossyRatioToTest : kMaxRatioToTest) * before) break;
      // The rounding test needs four more renders, so all candidates but the best must match exactly.
      const Agreement agreement = tested == 0 ? scorer_.agreementOf(given_ + best->combination)
                                  : scorer_.isExact(given_ + best->combination) ? Agreement::Same
                                                                                : Agreement::Differs;
      if (agreement == Agreement::Same || agreement < std::min(without_, agreement_)) {
        found_ = best->combination;
        agreement_ = agreement;
        isExact_ = agreement == Agreement::Same;
      }
      candidates.erase(best);
    }
    return isExact_;
  }

  /// Returns the first candidate that ties with the best, because hypotheses are ordered by likelihood.
  static std::vector<Candidate>::iterator preferred(std::vector<Candidate>& candidates, double before) {
    const double least = std::ranges::min_element(candidates, {}, &Candidate::distance)->distance;
    const double enough = least + kTieRatio * std::min(least, before);
    return std::ranges::find_if(candidates, [&](const Candidate& each) { return each.distance <= enough; });
  }

  /// Builds up a combination one hypothesis at a time. Returns the candidates of the first step.
  std::vector<Candidate> stepwise(Effort effort) {
    std::vector<Candidate> singles;
    Combination combination;
    double remaining = 1;
    while (combination.size() < kMaxMistakes && !scorer_.isOutOfTime()) {
      const double before = focusOn(combination);
      std::vector<Candidate> all;
      const auto solves = [&](const Hypotheses& hypotheses, double fraction) {
        const std::vector<Candidate> candidates = extend(combination, hypotheses, fraction * before);
        all.insert(all.end(), candidates.begin(), candidates.end());
        return confirm(candidates, before) || agreement_ <= Agreement::Rounding;
      };
      // A low distance bound is tried first, because it rejects most hypotheses after one frame.
      if (confirm(extend(combination, fast_, kNearlyExactRatio * before), before) ||
          effort == Effort::NearExactSingles)
        break;
      if (solves(fast_, 1) || effort == Effort::Singles) break;
      if (fitsTime_ && solves(roundTimes(scorer_), kMaxRatioToTest)) break;
      if (combination.empty() && solvesWithPartner(all, before)) break;
      if (solves(slow_, 1) || (fitsTime_ && solves(fitTime(scorer_, given_ + combination), 1))) break;
      if (combination.empty()) singles = all;
      if (all.empty()) break;
      const Candidate best = *preferred(all, before);
      if (best.distance > kMaxRatioToContinue * before) break;
      combination = best.combination;
      remaining *= best.distance / before;
      if (remaining < kMaxRatioForHint) nearest_ = combination;
    }
    return singles;
  }

  /// Pairing the best candidate with each fast hypothesis costs far less than the slow hypotheses, so it runs
  /// first.
  bool solvesWithPartner(std::vector<Candidate> singles, double before) {
    if (singles.empty()) return false;
    const Candidate lead = *preferred(singles, before);
    if (lead.distance > kMaxRatioToContinue * before) return false;
    const double left = focusOn(lead.combination);
    const auto solves = [&](const Hypotheses& partners) {
      return confirm(extend(lead.combination, ofOtherKinds(partners, lead.combination.front()),
                            kNearlyExactRatio * left),
                     left);
    };
    if (solves(fast_) || (fitsTime_ && solves(roundTimes(scorer_)))) return true;
    scorer_.focusOnStart();
    return false;
  }

  void tryPairs(const std::vector<Candidate>& singles) {
    const double before = focusOn({});
    // Two mistakes that cancel out in nearly every pixel are too unlikely to search for.
    if (std::ranges::none_of(scorer_.wrongFrames(),
                             [](const auto& entry) { return entry.second > kMinFractionForPairs; }))
      return;
    const auto solves = [&](const Combination& combination, const Hypotheses& hypotheses) {
      return confirm(extend(combination, hypotheses, kMaxRatioForHint * before), before) || !found_.empty();
    };
    Hypotheses later = fast_;
    for (const Hypothesis& first : fast_) {
      later.erase(later.begin());
      if (solves({first}, ofOtherKinds(later, first))) return;
    }
    // Slow hypotheses and time fits are only paired with the most common mistake and with the closest
    // candidates.
    std::vector<Candidate> leads = singles;
    std::ranges::stable_sort(leads, {}, &Candidate::distance);
    leads.resize(std::min<std::size_t>(leads.size(), 2));
    const auto mostCommon = std::ranges::find(fast_, false, &Hypothesis::hasEvidence);
    if (mostCommon != fast_.end()) leads.insert(leads.begin(), {{*mostCommon}});
    for (const Candidate& lead : leads) {
      if (solves(lead.combination, slow_)) return;
      if (fitsTime_ && solves(lead.combination, fitTime(scorer_, given_ + lead.combination))) return;
    }
  }

  void removeRedundant() {
    for (std::size_t i = 0; found_.size() > 1 && i < found_.size();) {
      Combination shorter = found_;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      const bool isEnough =
          isExact_ ? scorer_.isExact(given_ + shorter) : scorer_.agreementOf(given_ + shorter) <= agreement_;
      if (isEnough) found_ = std::move(shorter);
      if (!isEnough) ++i;
    }
  }

  Scorer& scorer_;
  const Combination& given_;
  Agreement without_;
  Hypotheses fast_;
  Hypotheses slow_;
  bool fitsTime_ = false;
  Combination found_;
  Agreement agreement_ = Agreement::Differs;  // This is the agreement of found_.
  bool isExact_ = false;
  Combination nearest_;
};

}  // namespace

Explanation explain(Scorer& scorer, const Combination& given, Agreement without, const Hypotheses& hypotheses,
                    Effort effort) {
  return Search(scorer, given, without, hypotheses).run(effort);
}

}  // namespace mainimage::compare
