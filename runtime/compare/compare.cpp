#include "runtime/compare/compare.h"

#include <algorithm>
#include <iterator>

#include "runtime/compare/capture.h"
#include "runtime/compare/diagnosis/diagnose.h"
#include "runtime/compare/diagnosis/port_lines.h"
#include "runtime/compare/port_host.h"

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

void addCause(Comparison& comparison, Cause cause) {
  comparison.verdict = Verdict::Differs;
  comparison.causes.push_back(std::move(cause));
}

/// Sets the verdict and its causes from the observed images. `port` is null for a capture.
void conclude(Comparison& comparison, const Scenario& scenario, const Observation& observed,
              const Side& original, const Side* port, const Options& options) {
  const Comparison diagnosis =
      diagnose(scenario, observed, original, port, std::chrono::steady_clock::now() + options.timeout);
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

void compareSound(Comparison& comparison, const Scenario& scenario, const Side& original, const Side& port,
                  const Options& options) {
  if (!original.compiled->soundPass()) return;
  if (!port.compiled->soundPass()) {
    if (comparison.verdict == Verdict::Differs) return;
    comparison.verdict = Verdict::Inconclusive;
    comparison.causes.push_back(
        {"no-sound", "The original has a Sound pass, and the port has none.",
         "Port the Sound pass too, or compare only the images with --without-sound."});
    return;
  }
  comparison.passes.emplace_back("Sound");
  const auto first = firstDifferenceInSound(original.compiled, port.compiled, scenario.frames.front().input);
  if (!first || comparison.verdict == Verdict::Differs) return;
  comparison.verdict = Verdict::Differs;
  comparison.firstDifference = first;
  const auto soundsRight = [&](const std::shared_ptr<const CompiledShader>& variant) {
    return !firstDifferenceInSound(original.compiled, variant, scenario.frames.front().input);
  };
  const Comparison diagnosis = diagnoseCode(original, port, {"Sound"}, soundsRight,
                                            std::chrono::steady_clock::now() + options.timeout);
  comparison.causes = diagnosis.causes;
  append(comparison.notes, diagnosis.notes);
}

}  // namespace

const char* nameOf(Verdict verdict) {
  return verdict == Verdict::Match ? "match" : verdict == Verdict::Differs ? "differs" : "inconclusive";
}

Comparison compareShaders(const gl::Device& device, const Shader& original, Shader port,
                          const Options& options) {
  const Side expected = compileInHost(device, original, options, {});
  Diagnostics notes = expected.compiled->warnings;
  if (inheritChannels(original, port))
    notes.push_back(
        {Severity::Note, "lent-channels",
         "The port binds no channels, so it was given the original's, with the same sampler settings."});
  Side actual;
  std::vector<Cause> hostErrors;
  try {
    actual = compileInHost(device, port, options, guaranteesOfHost(port));
    hostErrors = findHostErrors(port);
  } catch (const ShaderError& error) {
    return {.verdict = Verdict::Differs,
            .causes = {compileErrorCause(error.diagnostics().front())},
            .size = options.job.size,
            .notes = notes};
  }
  const Scenario scenario = scriptedScenario(options.job, *expected.compiled, *actual.compiled);
  Observation observed = runSideBySide(scenario, expected.compiled, actual.compiled);
  Comparison comparison = comparisonOf(scenario, observed);
  comparison.notes = notes;
  for (const Cause& error : hostErrors) addCause(comparison, error);

  if (observed.measured.firstDifference && guaranteesOfHost(port) != glsl::Guarantees()) {
    const Side guarded = compileInHost(device, port, options, {});
    const std::vector<Cause> reliances = findWebglReliance(scenario, actual, guarded);
    for (const Cause& reliance : reliances) addCause(comparison, reliance);
    // The search for further mistakes uses the port with WebGL's guarantees applied.
    if (!reliances.empty()) observed = runSideBySide(scenario, expected.compiled, guarded.compiled);
  }
  conclude(comparison, scenario, observed, expected, &actual, options);
  for (const Step& step : expected.compiled->plan.steps) {
    // A buffer without feedback may hold other values, as long as the final image is right.
    if (comparison.verdict == Verdict::Match && observed.wrongBuffers[step.target])
      std::erase(comparison.passes, nameOf(original.passes[step.pass]));
  }
  compareSound(comparison, scenario, expected, actual, options);
  if (comparison.verdict == Verdict::Match) comparison.firstDifference.reset();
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
