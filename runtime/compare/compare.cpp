#include "runtime/compare/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "runtime/compare/capture.h"
#include "runtime/compare/diagnosis/diagnose.h"
#include "runtime/compare/diagnosis/port_lines.h"
#include "runtime/compare/explore/explore_sound.h"
#include "runtime/compare/explore/gaps.h"
#include "runtime/compare/identical.h"
#include "runtime/compare/live_channels.h"
#include "runtime/compare/port_host.h"
#include "runtime/compare/render_commands.h"

namespace mainimage::compare {
namespace {

Side compileInHost(const gl::Device& device, const Shader& shader, const Options& options,
                   const glsl::Guarantees& guarantees) {
  return compileSide(device, shader,
                     {.media = options.media, .cache = options.cache, .keepAlpha = shader.traits.showsAlpha},
                     guarantees);
}

Comparison comparisonOf(const Scenario& scenario, const Observation& observed) {
  Comparison comparison = observed.measured;
  comparison.size = scenario.size;
  comparison.toleratedLevels = scenario.tolerance.levels;
  for (const auto& [index, image] : observed.original)
    comparison.reportFrames.push_back({scenario.frames[index].input.frame, image, observed.port.at(index)});
  return comparison;
}

Deadline deadlineOf(const Options& options) {
  return std::chrono::steady_clock::now() + options.timeout;
}

void addCause(Comparison& comparison, Cause cause) {
  comparison.verdict = Verdict::Differs;
  comparison.causes.push_back(std::move(cause));
}

/// Sets the verdict and its causes from the observed images. `port` is null for a capture.
void conclude(Comparison& comparison, const Scenario& scenario, const Observation& observed,
              const Side& original, const Side* port, const Options& options) {
  const Comparison diagnosis = diagnose(scenario, observed, original, port, deadlineOf(options));
  append(comparison.notes, diagnosis.notes);

  if (diagnosis.verdict == Verdict::Differs) {
    comparison.verdict = Verdict::Differs;
    std::ranges::copy(diagnosis.causes, std::back_inserter(comparison.causes));
  }
  const bool namesAlpha = std::ranges::count(comparison.causes, "alpha", &Cause::id) > 0;
  if (observed.hasWrongAlpha && !namesAlpha) {
    addCause(
        comparison,
        {"alpha",
         "The port's alpha differs from the original's, so its host shows the background through the image.",
         "Shadertoy ignores the alpha that mainImage returns. Write an alpha of 1.", "",
         port != nullptr ? findOutputLine(*port->compiled) : Location()});
  }
  // A truncated loop can cause any difference, so it overrides every verdict that has no confirmed cause.
  if (comparison.causes.empty()) {
    std::optional<Cause> cut = findTruncatedLoop(scenario, original, "original");
    if (!cut && port != nullptr) cut = findTruncatedLoop(scenario, *port, "port");
    if (cut) {
      comparison.verdict = Verdict::Inconclusive;
      comparison.causes = {*cut};
      return;
    }
  }
  if (diagnosis.verdict == Verdict::Inconclusive)
    std::ranges::copy(diagnosis.causes, std::back_inserter(comparison.causes));
  if (comparison.verdict == Verdict::Differs) return;
  if (diagnosis.verdict == Verdict::Match)
    comparison.causes = findInconclusiveCauses(scenario, observed, *original.compiled);
  if (!comparison.causes.empty()) comparison.verdict = Verdict::Inconclusive;
}

void addDoubt(Comparison& comparison, const Cause& cause) {
  if (comparison.verdict == Verdict::Differs) return;
  comparison.verdict = Verdict::Inconclusive;
  comparison.causes.push_back(cause);
}

void withdrawDoubt(Comparison& comparison, std::string_view id) {
  const bool hadIt = std::erase_if(comparison.causes, [&](const Cause& cause) { return cause.id == id; }) > 0;
  if (hadIt && comparison.causes.empty()) comparison.verdict = Verdict::Match;
}

/// Compares two shaders that have compiled, first in a short script and then wherever the exploration leads.
class ShaderComparer {
 public:
  ShaderComparer(Side original, Side port, Options options)
      : original_(std::move(original)),
        port_(std::move(port)),
        options_(std::move(options)),
        guarantees_(guaranteesOfHost(port_.compiled->shader)) {}

  Comparison run(const std::vector<Cause>& hostErrors) {
    const Scenario scenario = scriptedScenario(options_.job, *original_.compiled, *port_.compiled);
    Comparison comparison =
        judge(scenario, runSideBySide(scenario, original_.compiled, port_.compiled), hostErrors);
    evidence_.frames = std::ssize(comparison.frameErrors);
    // Other inputs cannot undo noise or a truncated loop.
    const bool isSettled = std::ranges::any_of(comparison.causes, [](const Cause& cause) {
      return cause.id == "sin-hash" || cause.id == "rounding" || cause.id == "loop-limit";
    });
    if (comparison.verdict != Verdict::Differs && hasSoundOnBothSides()) {
      const FrameInput& input = scenario.frames.front().input;
      if (const auto first = firstDifferenceInSound(original_.compiled, port_.compiled, input))
        addSoundDifference(comparison, {*first, input});
    }
    if (options_.effort > 0 && comparison.verdict != Verdict::Differs && !isSettled)
      exploreFurther(comparison);
    if (hasSoundOnBothSides()) {
      comparison.passes.emplace_back("Sound");
    } else if (original_.compiled->soundPass()) {
      addDoubt(comparison, {"no-sound", "The original has a Sound pass, and the port has none.",
                            "Port the Sound pass too, or compare only the images with --without-sound."});
    } else if (port_.compiled->soundPass()) {
      addDoubt(comparison, {"no-sound", "The port has a Sound pass, and the original has none.",
                            "Compare only the images with --without-sound."});
    }
    comparison.evidence = evidence_;
    return comparison;
  }

 private:
  [[nodiscard]] bool hasSoundOnBothSides() const {
    return original_.compiled->soundPass() && port_.compiled->soundPass();
  }
  [[nodiscard]] RenderedSide renderedOriginal() const {
    return {*original_.compiled, options_.originalWords};
  }
  [[nodiscard]] RenderedSide renderedPort() const { return {*port_.compiled, options_.portWords}; }

  /// Returns the verdict on one scenario.
  Comparison judge(const Scenario& scenario, Observation observed,
                   const std::vector<Cause>& hostErrors = {}) {
    Comparison comparison = comparisonOf(scenario, observed);
    for (const Cause& error : hostErrors) addCause(comparison, error);
    if (observed.measured.firstDifference && guarantees_ != glsl::Guarantees()) {
      const Side guarded = compileInHost(port_.compiled->device, port_.compiled->shader, options_, {});
      const std::vector<Cause> reliances = findWebglReliance(scenario, port_, guarded);
      for (const Cause& reliance : reliances) addCause(comparison, reliance);
      // The search for further mistakes uses the port with WebGL's guarantees applied, as `render` does.
      if (!reliances.empty()) observed = runSideBySide(scenario, original_.compiled, guarded.compiled);
    }
    conclude(comparison, scenario, observed, original_, &port_, options_);
    for (const Step& step : original_.compiled->plan.steps) {
      // A buffer without feedback may hold other values, as long as the final image is right.
      if (comparison.verdict == Verdict::Match && observed.wrongBuffers[step.target])
        std::erase(comparison.passes, nameOf(original_.compiled->shader.passes[step.pass]));
    }
    // A dropped statement also leaves a variable uninitialised, but the edit is the better explanation.
    std::ranges::stable_sort(comparison.causes, {}, [](const Cause& cause) { return cause.edits.empty(); });
    for (Cause& cause : comparison.causes) {
      if (cause.id == "buffer-differs") explainWrongBuffer(cause, scenario);
    }
    if (comparison.verdict != Verdict::Differs || options_.originalWords.empty()) return comparison;
    try {
      comparison.commands =
          imageCommands(scenario, observed, options_.job, renderedOriginal(), renderedPort());
    } catch (const SystemError& error) {
      comparison.notes.push_back(
          {Severity::Warning, "no-commands",
           fmt::format("The inputs that show the difference were not saved. {}", error.what())});
    }
    return comparison;
  }

  void explainWrongBuffer(Cause& cause, const Scenario& scenario) const {
    const auto fillsBuffersAlike = [&](const std::shared_ptr<const CompiledShader>& variant) {
      return runSideBySide(scenario, original_.compiled, variant).wrongBuffers.none();
    };
    for (const Cause& found :
         diagnoseCode(original_, port_, {cause.pass}, fillsBuffersAlike, deadlineOf(options_)).causes) {
      cause.location = found.location;
      cause.originalLocation = found.originalLocation;
      cause.edits.insert(cause.edits.end(), found.edits.begin(), found.edits.end());
    }
  }

  void exploreFurther(Comparison& comparison) {
    const InputSpace space = inputSpaceOf(*original_.compiled, *port_.compiled, options_.job, options_.fixed);
    Coverage ofOriginal(original_, {});
    Coverage ofPort(port_, guarantees_);
    Exploration explored =
        explore(space, {original_, ofOriginal}, {port_, ofPort}, options_.effort, evidence_);
    if (explored.finding) {
      Comparison found = judge(explored.finding->scenario, std::move(explored.finding->observed));
      if (found.verdict != Verdict::Match) comparison = std::move(found);
    }
    if (explored.faintFinding && comparison.verdict != Verdict::Differs) {
      Comparison found = judge(explored.faintFinding->scenario, std::move(explored.faintFinding->observed));
      // In so few pixels a hypothesis may fit by chance, so only an edit to the code counts.
      if (found.verdict == Verdict::Differs && !found.causes.empty() && !found.causes.front().edits.empty())
        comparison = std::move(found);
    }
    // A shader that is all about its sound may draw nothing.
    if (explored.hasSeenContent || hasSoundOnBothSides()) withdrawDoubt(comparison, "blank-original");
    if (comparison.verdict != Verdict::Differs && hasSoundOnBothSides()) {
      if (const auto found =
              exploreSound(space, {original_, ofOriginal}, {port_, ofPort}, options_.effort, evidence_))
        addSoundDifference(comparison, *found);
    }
    if (comparison.verdict == Verdict::Differs) return;

    for (const Diagnostic& note : explored.notes) {
      if (std::ranges::count(comparison.notes, note.id, &Diagnostic::id) == 0)
        comparison.notes.push_back(note);
    }
    for (const Cause& gap : findGaps(space, {original_, ofOriginal}, {port_, ofPort}))
      addDoubt(comparison, gap);
    if (const std::optional<Diagnostic>& error = explored.scriptError) {
      addDoubt(comparison, {"script-failed",
                            fmt::format("A script fails with some inputs, at {} line {}: {}",
                                        error->location.file, error->location.line, error->message),
                            "Fix the script, or try only a few inputs with --effort 0."});
    }
    evidence_.isExplored = true;
    evidence_.hasCoverage = ofOriginal.isMeasured() && ofPort.isMeasured();
    ofOriginal.addTo(evidence_, false);
    ofPort.addTo(evidence_, true);
  }

  void addSoundDifference(Comparison& comparison, const SoundFinding& found) const {
    comparison.verdict = Verdict::Differs;
    comparison.firstDifference = found.difference;
    const auto soundsRight = [&](const std::shared_ptr<const CompiledShader>& variant) {
      const std::array around = {SampleRange{found.difference.frame}};
      return !firstDifferenceInSound(original_.compiled, variant, found.input, around) &&
             !firstDifferenceInSound(original_.compiled, variant, found.input);
    };
    const Comparison diagnosis = diagnoseCode(original_, port_, {"Sound"}, soundsRight, deadlineOf(options_));
    comparison.causes = diagnosis.causes;
    append(comparison.notes, diagnosis.notes);
    if (!options_.originalWords.empty())
      comparison.commands = soundCommands(found.difference, found.input, renderedOriginal(), renderedPort());
  }

  Side original_;
  Side port_;
  Options options_;
  glsl::Guarantees guarantees_;
  Evidence evidence_;
};

Comparison matchOfIdentical(const std::shared_ptr<const CompiledShader>& shader, const Options& options) {
  Comparison comparison{.size = options.job.size};
  if (options.needsImages) {
    const Scenario scenario = scriptedScenario(options.job, *shader, *shader);
    comparison = comparisonOf(scenario, runSideBySide(scenario, shader, shader));
    comparison.passes.clear();
  }
  for (const Step& step : shader->plan.steps)
    comparison.passes.push_back(nameOf(shader->shader.passes[step.pass]));
  if (shader->soundPass()) comparison.passes.emplace_back("Sound");
  comparison.evidence = {.isIdentical = true, .frames = std::ssize(comparison.frameErrors)};
  if (const std::optional<Cause> empty = findEmptyChannel(*shader); empty && empty->id == "missing-media")
    addDoubt(comparison, *empty);
  return comparison;
}

Comparison compareWithPort(const Side& original, const Shader& port, const Options& options) {
  Side compiled;
  std::vector<Cause> hostErrors;
  try {
    hostErrors = findHostErrors(port);
    if (hostErrors.empty() && isIdentical(*original.compiled, port, options.cache))
      return matchOfIdentical(original.compiled, options);
    compiled = compileInHost(original.compiled->device, port, options, guaranteesOfHost(port));
  } catch (const ShaderError& error) {
    return {.verdict = Verdict::Differs,
            .causes = {compileErrorCause(error.diagnostics().front())},
            .size = options.job.size};
  }
  return ShaderComparer(original, compiled, options).run(hostErrors);
}

}  // namespace

const char* nameOf(Verdict verdict) {
  return verdict == Verdict::Match ? "match" : verdict == Verdict::Differs ? "differs" : "inconclusive";
}

Comparison compareShaders(const gl::Device& device, Shader original, Shader port, Options options) {
  Diagnostics notes = options.media.listMissing(original);
  if (inheritChannels(original, port)) {
    std::ranges::copy(options.wordsToLendChannels, std::back_inserter(options.portWords));
    notes.push_back(
        {Severity::Note, "lent-channels",
         "The port binds no channels, so it was given the original's, with the same sampler settings."});
  }
  const std::vector<Cause> missingFiles = findFilesMissingFromPort(original, port, options.media);
  const std::vector<Cause> unknownFiles = findUnknownLiveFiles(original, options.media);
  const Diagnostics mediaNotes = pairLiveChannels(original, port, options.media);
  const Side expected = compileInHost(device, original, options, {});
  appendUnreported(notes, expected.compiled->warnings);

  Comparison comparison =
      missingFiles.empty()
          ? compareWithPort(expected, port, options)
          : Comparison{.verdict = Verdict::Differs, .causes = missingFiles, .size = options.job.size};
  for (const Cause& cause : unknownFiles) addDoubt(comparison, cause);
  if (comparison.verdict == Verdict::Match) comparison.firstDifference.reset();
  if (comparison.verdict == Verdict::Differs && missingFiles.empty()) append(notes, mediaNotes);
  comparison.notes.insert(comparison.notes.begin(), notes.begin(), notes.end());
  return comparison;
}

Comparison compareWithCapture(const gl::Device& device, const Shader& original,
                              const std::filesystem::path& capture, const Options& options) {
  const Side expected = compileInHost(device, original, options, {});
  const auto [scenario, images] = readCapture(capture, options.job, *expected.compiled);
  const Observation observed = runAgainstCapture(scenario, expected.compiled, images);
  Comparison comparison = comparisonOf(scenario, observed);
  comparison.notes = expected.compiled->warnings;
  conclude(comparison, scenario, observed, expected, nullptr, options);
  if (comparison.verdict == Verdict::Match) comparison.firstDifference.reset();
  return comparison;
}

}  // namespace mainimage::compare
