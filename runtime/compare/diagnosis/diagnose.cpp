#include "runtime/compare/diagnosis/diagnose.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "runtime/compare/diagnosis/port_lines.h"
#include "runtime/compare/diagnosis/undo_search.h"

namespace mainimage::compare {
namespace {

// This is the distance when one pixel in sixteen is off by one level. Rounding on a single driver stays far
// below it.
constexpr double kFaintDistance = 0.004;
constexpr std::size_t kMinFramesForNames = 8;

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
    cause.originalLocation = sites.front();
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

Diagnostic outOfTime() {
  return {Severity::Note, kOutOfTimeId,
          "The search for a cause ran out of time. Raise --patience to search longer."};
}

std::set<std::string> passesOf(const CompiledShader& shader) {
  std::set<std::string> names;
  for (const Step& step : shader.plan.steps) names.insert(nameOf(shader.shader.passes[step.pass]));
  return names;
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

  /// `diff` is null for a capture. `typo` is what a search for typos has found.
  Comparison run(const align::CodeDiff* diff, Undone typo) {
    undone_ = std::move(typo);
    const Agreement agreement =
        undone_.matches ? Agreement::Differs : agreementOf(original_, {}, observed_.original, observed_.port);
    if (agreement > Agreement::Rounding && explainsByMissingValue(agreement)) return result_;
    if (diff != nullptr && !undone_.matches && agreement > Agreement::Rounding) undoDifferences(*diff);
    findKnownMistakes(agreement);

    if (undone_.matches) attachEdits(result_.causes, undone_.edits, *port_->compiled);
    for (Cause& cause : result_.causes) {
      if (diff != nullptr) pointAtSuspectLine(cause, *port_->compiled, *diff);
    }
    if (result_.verdict == Verdict::Differs && result_.causes.empty()) addHints();
    // The diff may then hold more than is needed.
    if (undone_.matches && isOutOfTime_) result_.notes.push_back(outOfTime());
    return result_;
  }

 private:
  void findKnownMistakes(Agreement agreement) {
    if (agreement <= Agreement::Rounding) {
      if (agreement == Agreement::Rounding)
        note("rounding", "A few scattered pixels differ because the coordinates are rounded differently.");
      explainsAsDrawn(agreement, Effort::Singles);
      return;
    }
    if (undone_.matches) dropHypothesesUnrelatedToEdits();
    // A diff already says what to do, so less time goes into giving the mistake a name.
    if (undone_.isTypo) {
      result_.verdict = Verdict::Differs;
      if (hasOtherHashFactor()) result_.causes = {hashConstant(original_, portExperiment())};
      if (result_.causes.empty()) explainsAsDrawn(agreement, Effort::NearExactSingles);
      return;
    }
    if (explainsWithoutHashes()) return;
    const bool triesPairs = agreement == Agreement::Differs && !hasDisabledHashes_;
    if (explainsAsDrawn(agreement, triesPairs ? mostEffort() : Effort::Stepwise)) return;
    if (agreement == Agreement::Noise && !differsWithoutHashes_) {
      result_.verdict = Verdict::Inconclusive;
      result_.causes = {original_.has(Construct::Hash) && !hasDisabledHashes_ ? sinHash(original_, false)
                                                                              : rounding()};
    } else {
      result_.verdict = Verdict::Differs;
    }
  }

  /// A hypothesis can match by accident, and would then give a wrong name to a right diff.
  void dropHypothesesUnrelatedToEdits() {
    if (observed_.original.size() < kMinFramesForNames) hypotheses_.clear();
    const bool mayBeTime = touchesTime(undone_.edits, port_->compiled->shader);
    const bool isInImage = std::ranges::count(undone_.edits, "Image", &Edit::pass) > 0;
    std::erase_if(hypotheses_, [&](const Hypothesis& each) {
      const std::string& id = each.cause.id;
      const bool blamesHost = id == "uniform-unset" || id == "unbound-channel" || id == "buffer-precision";
      return (blamesHost && !each.hasEvidence) || (id.starts_with("time-") && !mayBeTime) ||
             (id == "alpha" && !isInImage);
    });
  }

  bool hasOtherHashFactor() {
    if (!original_.has(Construct::Hash)) return false;
    const std::set<float>& factors = portExperiment().hashFactors();
    return factors.size() == original_.hashFactors().size() && factors != original_.hashFactors();
  }

  /// One changed statement is not two mistakes that hide each other.
  [[nodiscard]] Effort mostEffort() const {
    return undone_.matches && undone_.edits.size() == 1 ? Effort::Stepwise : Effort::Pairs;
  }

  /// Half of the time is left for the hypotheses.
  void undoDifferences(const align::CodeDiff& diff) {
    const Deadline now = std::chrono::steady_clock::now();
    const Deadline halfway = now + (deadline_ - now) / 2;
    const auto isRounding = [&](std::size_t index, const Image& drawn) {
      return agreementOf(original_, {}, {{index, observed_.original.at(index)}}, {{index, drawn}}) <=
             Agreement::Rounding;
    };
    undone_ = findUndo(diff, *port_, mismatchWith(scenario_, observed_.original, isRounding),
                       UndoEffort::Full, halfway);
    isOutOfTime_ = std::chrono::steady_clock::now() > halfway;
  }

  /// Without a cause, the notes say what came closest, and whether the search was complete.
  void addHints() {
    const char* partly = "This explains much of the difference, but not all of it: ";
    for (const Hypothesis& part : nearest_) note("partly-explained", partly + part.cause.message);
    for (const Edit& edit : undone_.edits) {
      note("partly-explained", std::string(partly) + "This line of the port differs from the original.");
      result_.notes.back().location = edit.port;
    }
    if (port_ != nullptr)
      append(result_.notes, describeUnsetUniforms(*port_->compiled, scenario_.frames.front().input.uniforms));
    if (isOutOfTime_ || std::chrono::steady_clock::now() > deadline_) result_.notes.push_back(outOfTime());
  }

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
                      differsWithoutHashes_ ? mostEffort() : Effort::Stepwise);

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
  bool isOutOfTime_ = false;
  Undone undone_;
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
  const bool isWrong = !wrongFractions(observed.original, observed.port, scenario.tolerance).empty();
  try {
    if (port == nullptr) return CauseFinder(scenario, observed, original, port, deadline).run(nullptr, {});
    const align::CodeDiff diff(original.compiled->shader, port->compiled->shader, passesOf(*port->compiled));
    Undone typo;
    if (isWrong)
      typo = findUndo(diff, *port, mismatchWith(scenario, observed.original), UndoEffort::Typos, deadline);
    if (!typo.isOneWord || mayHoldKnownMistake(typo.edits.front().port, *port->compiled))
      return CauseFinder(scenario, observed, original, port, deadline).run(&diff, std::move(typo));
    // This saves compiling the original for the hypotheses.
    Comparison result{.verdict = Verdict::Differs};
    attachEdits(result.causes, typo.edits, *port->compiled);
    return result;
  } catch (const ShaderError& error) {
    // Instrumentation can push a shader over one of our limits, or one of the driver's.
    return {.verdict = isWrong ? Verdict::Differs : Verdict::Match,
            .notes = {{Severity::Warning, "no-diagnosis",
                       "The search for a cause could not run: " + error.diagnostics().front().message}}};
  }
}

Comparison diagnoseCode(const Side& original, const Side& port, const std::set<std::string>& passes,
                        const std::function<bool(const std::shared_ptr<const CompiledShader>&)>& matches,
                        Deadline deadline) {
  const align::CodeDiff diff(original.compiled->shader, port.compiled->shader, passes);
  // No variant is known to be nearer than another, so only the port itself gets a different score.
  const auto mismatch = [&](const auto& variant) {
    return variant == port.compiled ? 2 : matches(variant) ? 0 : 1;
  };
  const Undone undone = findUndo(diff, port, mismatch, UndoEffort::Full, deadline);
  Comparison result;
  if (undone.matches) attachEdits(result.causes, undone.edits, *port.compiled);
  if (!undone.matches && std::chrono::steady_clock::now() > deadline) result.notes.push_back(outOfTime());
  return result;
}

}  // namespace mainimage::compare
