#include "runtime/compare/diagnosis/search.h"

#include <algorithm>

#include "runtime/compare/diagnosis/fit_time.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxMistakes = 3;
constexpr std::size_t kMaxTested = 4;
constexpr double kSpeck = 0.01;  // Of the pixels.
// As shares of the distance without the hypothesis.
constexpr double kWorthAStep = 0.93;
constexpr double kWorthATest = 0.6;
constexpr double kWorthATestIfLossy = 0.9;  // Compression leaves a distance that nothing takes away.
constexpr double kWorthAHint = 0.3;
constexpr double kNearlyExact = 0.08;
constexpr double kTie = 0.02;

struct Candidate {
  Theory theory;
  double distance = Scorer::kFar;
};

Hypotheses ofOtherKinds(Hypotheses hypotheses, const Hypothesis& known) {
  std::erase_if(hypotheses, [&](const Hypothesis& each) { return each.cause.id == known.cause.id; });
  return hypotheses;
}

class Search {
 public:
  Search(Scorer& scorer, const Theory& given, Agreement without, const Hypotheses& hypotheses)
      : scorer_(scorer), given_(given), without_(without) {
    for (const bool hasEvidence : {true, false}) {
      for (const Hypothesis& each : hypotheses) {
        if (each.hasEvidence == hasEvidence) (each.isSlow ? slow_ : quick_).push_back(each);
      }
    }
    // Too many mistakes end in a blank picture for one to prove anything by itself.
    if (std::ranges::all_of(scorer.wanted(),
                            [](const auto& entry) { return isOneColor(entry.second, entry.second, {0}); })) {
      for (Hypotheses* list : {&quick_, &slow_})
        std::erase_if(*list, [](const Hypothesis& each) { return !each.hasEvidence; });
    }
    fitsTime_ =
        std::ranges::any_of(quick_, [](const Hypothesis& each) { return each.cause.id == "time-scale"; });
  }

  Explanation run(Effort effort) {
    const std::vector<Candidate> singles = stepwise(effort);
    if (effort == Effort::Pairs && found_.empty()) tryPairs(singles);
    dropNeedless();
    return {found_, found_.empty() ? nearest_ : Theory()};
  }

 private:
  [[nodiscard]] Theory whole(const Theory& theory) const {
    Theory all = given_;
    all.insert(all.end(), theory.begin(), theory.end());
    return all;
  }

  double focusOn(const Theory& theory) {
    if (theory.empty()) scorer_.focusOnStart();
    if (!theory.empty()) scorer_.focusOn(whole(theory));
    return scorer_.distanceOf(whole(theory));
  }

  /// Adds each hypothesis to `theory`, and gives those that come within `bound`.
  std::vector<Candidate> extend(const Theory& theory, const Hypotheses& hypotheses, double bound) {
    std::vector<Candidate> candidates;
    const auto consider = [&](Theory longer) {
      const double distance = scorer_.distanceOf(whole(longer), bound);
      if (distance < bound) candidates.push_back({std::move(longer), distance});
      return distance == 0;
    };
    for (const Hypothesis& next : hypotheses) {
      const auto isTwin = [&](const Hypothesis& known) {
        return known.cause.id == next.cause.id && known.passes == next.passes &&
               known.cause.message == next.cause.message &&
               known.cause.location.line == next.cause.location.line;
      };
      if (std::ranges::any_of(theory, isTwin)) continue;
      if (consider(theory + next) && confirm({candidates.back()}, bound)) break;
      if (!next.movesPixels || std::ranges::none_of(theory, &Hypothesis::movesPixels)) continue;
      Theory reversed = theory;
      reversed.insert(reversed.begin(), next);
      consider(std::move(reversed));
    }
    return candidates;
  }

  /// Tests the nearest in full. Returns whether there is nothing left to look for.
  bool confirm(std::vector<Candidate> candidates, double before) {
    for (std::size_t tested = 0; !isExact_ && tested < kMaxTested && !candidates.empty(); ++tested) {
      const auto best = preferred(candidates, before);
      const bool isLossy =
          scorer_.experiment().scenario().tolerance.block > 1 && without_ > Agreement::Rounding;
      if (best->distance > (isLossy ? kWorthATestIfLossy : kWorthATest) * before) break;
      // Allowing for rounding takes four more runs, so only the first has that benefit.
      const Agreement agreement = tested == 0 ? scorer_.agreementOf(whole(best->theory))
                                  : scorer_.isExact(whole(best->theory)) ? Agreement::Same
                                                                         : Agreement::Differs;
      if (agreement == Agreement::Same || agreement < std::min(without_, agreement_)) {
        found_ = best->theory;
        agreement_ = agreement;
        isExact_ = agreement == Agreement::Same;
      }
      candidates.erase(best);
    }
    return isExact_;
  }

  /// The first that is as good as the best.
  static std::vector<Candidate>::iterator preferred(std::vector<Candidate>& candidates, double before) {
    const double least = std::ranges::min_element(candidates, {}, &Candidate::distance)->distance;
    const double enough = least + kTie * std::min(least, before);
    return std::ranges::find_if(candidates, [&](const Candidate& each) { return each.distance <= enough; });
  }

  /// Returns the candidates of the first step.
  std::vector<Candidate> stepwise(Effort effort) {
    std::vector<Candidate> singles;
    Theory theory;
    double remaining = 1;
    while (theory.size() < kMaxMistakes && !scorer_.isOutOfTime()) {
      const double before = focusOn(theory);
      std::vector<Candidate> all;
      const auto settles = [&](const Hypotheses& hypotheses, double share) {
        const std::vector<Candidate> candidates = extend(theory, hypotheses, share * before);
        all.insert(all.end(), candidates.begin(), candidates.end());
        return confirm(candidates, before) || agreement_ <= Agreement::Rounding;
      };
      // Asking for a near miss first drops most hypotheses after one moment.
      if (confirm(extend(theory, quick_, kNearlyExact * before), before) || effort == Effort::Glance) break;
      if (settles(quick_, 1) || effort == Effort::Singles) break;
      if (fitsTime_ && settles(roundTimes(scorer_), kWorthATest)) break;
      if (theory.empty() && settlesWithAnother(all, before)) break;
      if (settles(slow_, 1) || (fitsTime_ && settles(fitTime(scorer_, whole(theory)), 1))) break;
      if (theory.empty()) singles = all;
      if (all.empty()) break;
      const Candidate best = *preferred(all, before);
      if (best.distance > kWorthAStep * before) break;
      theory = best.theory;
      remaining *= best.distance / before;
      if (remaining < kWorthAHint) nearest_ = theory;
    }
    return singles;
  }

  /// Two quick hypotheses cost a fraction of the slow ones, so the nearest gets a partner before those run.
  bool settlesWithAnother(std::vector<Candidate> singles, double before) {
    if (singles.empty()) return false;
    const Candidate lead = *preferred(singles, before);
    if (lead.distance > kWorthAStep * before) return false;
    const double left = focusOn(lead.theory);
    const auto settles = [&](const Hypotheses& partners) {
      return confirm(extend(lead.theory, ofOtherKinds(partners, lead.theory.front()), kNearlyExact * left),
                     left);
    };
    if (settles(quick_) || (fitsTime_ && settles(roundTimes(scorer_)))) return true;
    scorer_.focusOnStart();
    return false;
  }

  void tryPairs(const std::vector<Candidate>& singles) {
    const double before = focusOn({});
    // Two mistakes that each spoil the picture do not leave a speck between them.
    if (std::ranges::none_of(scorer_.wrongMoments(), [](const auto& entry) { return entry.second > kSpeck; }))
      return;
    const auto settles = [&](const Theory& theory, const Hypotheses& hypotheses) {
      return confirm(extend(theory, hypotheses, kWorthAHint * before), before) || !found_.empty();
    };
    Hypotheses later = quick_;
    for (const Hypothesis& first : quick_) {
      later.erase(later.begin());
      if (settles({first}, ofOtherKinds(later, first))) return;
    }
    // The slow ones and a fit of time go with the commonest mistake, and with those that came nearest.
    std::vector<Candidate> leads = singles;
    std::ranges::stable_sort(leads, {}, &Candidate::distance);
    leads.resize(std::min<std::size_t>(leads.size(), 2));
    const auto commonest = std::ranges::find(quick_, false, &Hypothesis::hasEvidence);
    if (commonest != quick_.end()) leads.insert(leads.begin(), {{*commonest}});
    for (const Candidate& lead : leads) {
      if (settles(lead.theory, slow_)) return;
      if (fitsTime_ && settles(lead.theory, fitTime(scorer_, whole(lead.theory)))) return;
    }
  }

  void dropNeedless() {
    for (std::size_t i = 0; found_.size() > 1 && i < found_.size();) {
      Theory shorter = found_;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      const bool isEnough =
          isExact_ ? scorer_.isExact(whole(shorter)) : scorer_.agreementOf(whole(shorter)) <= agreement_;
      if (isEnough) found_ = std::move(shorter);
      if (!isEnough) ++i;
    }
  }

  Scorer& scorer_;
  const Theory& given_;
  Agreement without_;
  Hypotheses quick_;
  Hypotheses slow_;
  bool fitsTime_ = false;
  Theory found_;
  Agreement agreement_ = Agreement::Differs;  // Of found_.
  bool isExact_ = false;
  Theory nearest_;
};

}  // namespace

Explanation explain(Scorer& scorer, const Theory& given, Agreement without, const Hypotheses& hypotheses,
                    Effort effort) {
  return Search(scorer, given, without, hypotheses).run(effort);
}

}  // namespace mainimage::compare
