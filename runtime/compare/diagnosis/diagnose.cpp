#include "runtime/compare/diagnosis/diagnose.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mainimage::compare {
namespace {

// This is the distance when one pixel in sixteen is off by one level. Rounding on a single driver stays far
// below it.
constexpr double kFaintDistance = 0.004;

Cause sinHash(const Experiment& original, bool isProved) {
  Cause cause = {
      "sin-hash",
      isProved ? "The images differ only in the noise of a hash such as fract(sin(x) * 43758.5), which "
                 "amplifies rounding errors. They match when that factor is removed from both shaders."
               : "The images differ only where they depend on a hash such as fract(sin(x) * 43758.5), and by "
                 "no more than rounding can cause. Such a hash differs between GPUs, and may hide a mistake.",
      "To get the same noise everywhere, use an integer hash such as PCG in both shaders."};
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
  return {
      "hash-constant",
      fmt::format(
          "The port multiplies the sine of a hash by {}, where the original has {}. Everything else matches.",
          fmt::join(port.hashFactors(), ", "), fmt::join(original.hashFactors(), ", ")),
      "Keep every digit of that factor."};
}

Cause rounding() {
  return {
      "rounding",
      "The images differ only in pixels that are sensitive to rounding of the coordinates or the time, and "
      "by no more than rounding can cause. This is not a mistake, but it may hide one.",
      "To verify the port, pass gl_FragCoord to the code unchanged, and keep the order of its arithmetic."};
}

class CauseFinder {
 public:
  CauseFinder(const Scenario& scenario, const Observation& observed, const Side& original, const Side* port,
              Deadline deadline)
      : scenario_(scenario),
        observed_(observed),
        port_(port),
        deadline_(deadline),
        original_(scenario, original),
        hypotheses_(allHypotheses(original_, port != nullptr ? port->compiled.get() : nullptr,
                                  observed.firstTarget)) {}

  Comparison run() {
    const Agreement agreement = agreementOf(original_, {}, observed_.original, observed_.port);
    if (agreement <= Agreement::Rounding) {
      if (agreement == Agreement::Rounding)
        note("rounding", "A few scattered pixels differ because the coordinates are rounded differently.");
      explainsAsDrawn(agreement, Effort::Singles);
      return result_;
    }
    if (explainsByMissingValue(agreement) || explainsWithoutHashes()) return result_;
    const Effort effort =
        agreement == Agreement::Differs && !hasDisabledHashes_ ? Effort::Pairs : Effort::Stepwise;
    if (explainsAsDrawn(agreement, effort)) return result_;
    if (agreement == Agreement::Noise && !differsWithoutHashes_) {
      result_.verdict = Verdict::Inconclusive;
      result_.causes = {original_.has(Construct::Hash) && !hasDisabledHashes_ ? sinHash(original_, false)
                                                                              : rounding()};
      return result_;
    }
    result_.verdict = Verdict::Differs;
    for (const Hypothesis& part : nearest_)
      note("partly-explained",
           "This explains much of the difference, but not all of it: " + part.cause.message);
    if (std::chrono::steady_clock::now() > deadline_)
      note("out-of-time", "The search for a cause ran out of time. Raise --patience to search longer.");
    return result_;
  }

 private:
  void note(std::string id, std::string message) {
    result_.notes.push_back({Severity::Note, std::move(id), std::move(message)});
  }

  bool explains(Experiment& experiment, const FrameSet& start, const FrameSet& expected,
                const Combination& given, Agreement without, const Hypotheses& hypotheses, Effort effort) {
    Scorer scorer(experiment, start, expected, deadline_);
    const Explanation explanation = explain(scorer, given, without, hypotheses, effort);
    if (nearest_.empty()) nearest_ = explanation.nearest;
    for (const Hypothesis& hypothesis : explanation.confirmed) result_.causes.push_back(hypothesis.cause);
    if (!result_.causes.empty()) result_.verdict = Verdict::Differs;
    return !result_.causes.empty();
  }

  bool explainsAsDrawn(Agreement without, Effort effort) {
    return explains(original_, observed_.original, observed_.port, {}, without, hypotheses_, effort);
  }

  Experiment& portExperiment() {
    if (!portExperiment_) portExperiment_.emplace(scenario_, *port_);
    return *portExperiment_;
  }

  /// This test fixes the port, whereas the others inject mistakes into the original.
  bool explainsByMissingValue(Agreement agreement) {
    if (port_ == nullptr) return false;
    const Hypotheses values = missingValueHypotheses(*port_->compiled, original_.shader().shader,
                                                     scenario_.frames.front().input.uniforms);
    return !values.empty() && explains(portExperiment(), observed_.port, observed_.original, {}, agreement,
                                       values, Effort::Stepwise);
  }

  /// A hash turns any rounding difference into different noise, so no hypothesis can be confirmed until
  /// hashes are disabled.
  bool explainsWithoutHashes() {
    if (port_ == nullptr || !original_.has(Construct::Hash)) return false;
    // Most ports round exactly as the original does, so trying this first often saves recompiling the port.
    if (explainsAsDrawn(Agreement::Rounding, Effort::NearExactSingles)) return true;
    if (!portExperiment().has(Construct::Hash)) return false;
    hasDisabledHashes_ = true;
    const Combination withoutHashes = {{{}, [](Mistakes& mistakes) { mistakes.disablesHashes = true; }}};
    const FrameSet expected = portExperiment().render(withoutHashes, indicesOf(observed_.port));
    const FrameSet start = original_.render(withoutHashes, indicesOf(observed_.port));
    const Agreement agreement = agreementOf(original_, withoutHashes, start, expected);
    differsWithoutHashes_ = agreement == Agreement::Differs;
    if (agreement > Agreement::Rounding)
      return explains(original_, start, expected, withoutHashes, agreement, hypotheses_,
                      differsWithoutHashes_ ? Effort::Pairs : Effort::Stepwise);

    const bool hasSameFactors = original_.hashFactors() == portExperiment().hashFactors();
    result_.verdict = hasSameFactors ? Verdict::Inconclusive : Verdict::Differs;
    result_.causes = {hasSameFactors ? sinHash(original_, true) : hashConstant(original_, portExperiment())};
    return true;
  }

  const Scenario& scenario_;
  const Observation& observed_;
  const Side* port_;
  Deadline deadline_;
  Experiment original_;
  std::optional<Experiment> portExperiment_;
  Hypotheses hypotheses_;
  bool hasDisabledHashes_ = false;
  bool differsWithoutHashes_ = false;
  Combination nearest_;
  Comparison result_;
};

}  // namespace

Comparison diagnose(const Scenario& scenario, const Observation& observed, const Side& original,
                    const Side* port, Deadline deadline) {
  const bool isAlike = std::ranges::all_of(observed.original, [&](const auto& entry) {
    const Image& other = observed.port.at(entry.first);
    return distance(entry.second, other) < kFaintDistance &&
           !firstOf(wrongPixels(entry.second, other, scenario.tolerance));
  });
  if (isAlike) return {};
  try {
    return CauseFinder(scenario, observed, original, port, deadline).run();
  } catch (const ShaderError& error) {
    // Instrumentation can push a shader over one of our limits, or one of the driver's.
    const bool isWrong = !wrongFractions(observed.original, observed.port, scenario.tolerance).empty();
    return {.verdict = isWrong ? Verdict::Differs : Verdict::Match,
            .notes = {{Severity::Warning, "no-diagnosis",
                       "The search for a cause could not run: " + error.diagnostics().front().message}}};
  }
}

}  // namespace mainimage::compare
