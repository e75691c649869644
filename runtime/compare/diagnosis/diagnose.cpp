#include "runtime/compare/diagnosis/diagnose.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/compare/diagnosis/search.h"

namespace mainimage::compare {
namespace {

// The distance when one pixel in sixteen is off by one level. Rounding on one driver stays far below it.
constexpr double kFaintDistance = 0.004;

Cause sinHash(const Experiment& original, bool isProved) {
  Cause cause = {
      "sin-hash",
      isProved
          ? "The pictures differ only in noise from a hash such as fract(sin(x) * 43758.5), which magnifies "
            "the last digit. With that factor taken out of both sides, they match."
          : "The pictures differ only where a hash such as fract(sin(x) * 43758.5) decides, and by no more "
            "than its last digit can. Such a hash differs from GPU to GPU, and may hide a mistake.",
      "For the same noise everywhere, use an integer hash such as PCG on both sides."};
  for (const Step& step : original.shader().plan.steps) {
    const std::vector<Location>& sites = original.sitesOf(step.target, Construct::Hash);
    if (sites.empty()) continue;
    cause.pass = nameOf(original.shader().shader.passes[step.pass]);
    cause.location = sites.front();
    break;
  }
  return cause;
}

Cause hashConstant(const Experiment& original, const Experiment& port) {
  return {"hash-constant",
          fmt::format(
              "The port multiplies the sine of a hash by {}, where the original has {}. All else matches.",
              fmt::join(port.hashFactors(), ", "), fmt::join(original.hashFactors(), ", ")),
          "Keep every digit of that factor."};
}

Cause rounding() {
  return {"rounding",
          "The pictures differ only where the last digits of the coordinates or the time decide, and by no "
          "more than "
          "those can. That is no mistake, but it may hide one.",
          "To prove the port, give the code gl_FragCoord itself, and keep the order of its arithmetic."};
}

class Diagnostician {
 public:
  Diagnostician(const Scenario& scenario, const Observation& seen, const Side& original, const Side* port,
                Deadline deadline)
      : scenario_(scenario),
        seen_(seen),
        port_(port),
        deadline_(deadline),
        original_(scenario, original),
        hypotheses_(
            allHypotheses(original_, port != nullptr ? port->compiled.get() : nullptr, seen.firstTarget)) {}

  Diagnosis run() {
    const Agreement agreement = agreementOf(original_, {}, seen_.original, seen_.port);
    if (agreement <= Agreement::Rounding) {
      if (agreement == Agreement::Rounding)
        note("rounding", "a few scattered pixels differ, where the last digits of the coordinates decide");
      explainsAsDrawn(agreement, Effort::Singles);
      return result_;
    }
    if (explainsByMissingValue(agreement) || explainsWithoutHashes()) return result_;
    const Effort effort = agreement == Agreement::Differs && !hasTamed_ ? Effort::Pairs : Effort::Stepwise;
    if (explainsAsDrawn(agreement, effort)) return result_;
    if (agreement == Agreement::Noise && !differsWhenTamed_) {
      result_.verdict = Verdict::Inconclusive;
      result_.causes = {original_.has(Construct::Hash) && !hasTamed_ ? sinHash(original_, false)
                                                                     : rounding()};
      return result_;
    }
    result_.verdict = Verdict::Differs;
    for (const Hypothesis& part : nearest_)
      note("partly-explained",
           "this accounts for much of the difference, but not all: " + part.cause.message);
    if (std::chrono::steady_clock::now() > deadline_)
      note("out-of-time", "the search for a cause ran out of time");
    return result_;
  }

 private:
  void note(std::string id, std::string message) {
    result_.notes.push_back({Severity::Note, std::move(id), std::move(message)});
  }

  bool explains(Experiment& experiment, const FrameSet& start, const FrameSet& wanted, const Theory& given,
                Agreement without, const Hypotheses& hypotheses, Effort effort) {
    Scorer scorer(experiment, start, wanted, deadline_);
    const Explanation explanation = explain(scorer, given, without, hypotheses, effort);
    if (nearest_.empty()) nearest_ = explanation.nearest;
    for (const Hypothesis& hypothesis : explanation.confirmed) result_.causes.push_back(hypothesis.cause);
    if (!result_.causes.empty()) result_.verdict = Verdict::Differs;
    return !result_.causes.empty();
  }

  bool explainsAsDrawn(Agreement without, Effort effort) {
    return explains(original_, seen_.original, seen_.port, {}, without, hypotheses_, effort);
  }

  Experiment& portExperiment() {
    if (!portExperiment_) portExperiment_.emplace(scenario_, *port_);
    return *portExperiment_;
  }

  /// Here the port is mended, where elsewhere the original is spoilt.
  bool explainsByMissingValue(Agreement agreement) {
    if (port_ == nullptr) return false;
    const Hypotheses values = missingValueHypotheses(*port_->compiled, original_.shader().shader,
                                                     scenario_.moments.front().input.uniforms);
    return !values.empty() &&
           explains(portExperiment(), seen_.port, seen_.original, {}, agreement, values, Effort::Stepwise);
  }

  /// A hash turns any rounding into other noise, so that no hypothesis could be confirmed exactly.
  bool explainsWithoutHashes() {
    if (port_ == nullptr || !original_.has(Construct::Hash)) return false;
    // Most ports round as the original does, and then another compile can be spared.
    if (explainsAsDrawn(Agreement::Rounding, Effort::Glance)) return true;
    if (!portExperiment().has(Construct::Hash)) return false;
    hasTamed_ = true;
    const Theory tamed = {{{}, [](Mistakes& mistakes) { mistakes.tamesHashes = true; }}};
    const FrameSet wanted = portExperiment().film(tamed, momentsOf(seen_.port));
    const FrameSet start = original_.film(tamed, momentsOf(seen_.port));
    const Agreement agreement = agreementOf(original_, tamed, start, wanted);
    differsWhenTamed_ = agreement == Agreement::Differs;
    if (agreement > Agreement::Rounding)
      return explains(original_, start, wanted, tamed, agreement, hypotheses_,
                      differsWhenTamed_ ? Effort::Pairs : Effort::Stepwise);

    const bool hasSameFactors = original_.hashFactors() == portExperiment().hashFactors();
    result_.verdict = hasSameFactors ? Verdict::Inconclusive : Verdict::Differs;
    result_.causes = {hasSameFactors ? sinHash(original_, true) : hashConstant(original_, portExperiment())};
    return true;
  }

  const Scenario& scenario_;
  const Observation& seen_;
  const Side* port_;
  Deadline deadline_;
  Experiment original_;
  std::optional<Experiment> portExperiment_;
  Hypotheses hypotheses_;
  bool hasTamed_ = false;
  bool differsWhenTamed_ = false;
  Theory nearest_;
  Diagnosis result_;
};

}  // namespace

Diagnosis diagnose(const Scenario& scenario, const Observation& seen, const Side& original, const Side* port,
                   Deadline deadline) {
  const bool isAlike = std::ranges::all_of(seen.original, [&](const auto& entry) {
    const Image& other = seen.port.at(entry.first);
    return distance(entry.second, other) < kFaintDistance &&
           !firstOf(wrongPixels(entry.second, other, scenario.tolerance));
  });
  if (isAlike) return {};
  try {
    return Diagnostician(scenario, seen, original, port, deadline).run();
  } catch (const ShaderError& error) {
    // The switches can take a shader past a limit of ours or of the driver's.
    const bool isWrong = !wrongShares(seen.original, seen.port, scenario.tolerance).empty();
    return {isWrong ? Verdict::Differs : Verdict::Match,
            {},
            {{Severity::Warning, "no-diagnosis",
              "no cause could be looked for: " + error.diagnostics().front().message}}};
  }
}

}  // namespace mainimage::compare
