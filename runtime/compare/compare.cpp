#include "runtime/compare/compare.h"

#include <algorithm>

#include "runtime/compare/capture.h"
#include "runtime/compare/diagnosis/diagnose.h"
#include "runtime/compare/inconclusive.h"
#include "runtime/compare/port_host.h"
#include "runtime/compare/webgl_reliance.h"

namespace mainimage::compare {
namespace {

template <typename Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

Side compileInHost(const gl::Device& device, const Shader& shader, const Options& options,
                   const glsl::Guarantees& guarantees) {
  return compileSide(device, shader,
                     {.media = options.media, .cache = options.cache, .keepAlpha = shader.traits.showsAlpha},
                     guarantees);
}

Deadline deadlineOf(const Options& options) {
  return std::chrono::steady_clock::now() + std::chrono::duration_cast<Deadline::duration>(options.timeout);
}

Comparison recordOf(const Scenario& scenario, const Observation& seen) {
  Comparison comparison{.first = seen.first,
                        .size = scenario.size,
                        .toleratedLevels = scenario.tolerance.levels,
                        .passes = seen.passes,
                        .errors = seen.errors};
  for (const auto& [moment, picture] : seen.original)
    comparison.shown.push_back({scenario.moments[moment].input.frame, picture, seen.port.at(moment)});
  return comparison;
}

void addFault(Comparison& comparison, Cause cause) {
  comparison.verdict = Verdict::Differs;
  comparison.causes.push_back(std::move(cause));
}

/// Adds what the pictures come to. The port is null for a capture.
void conclude(Comparison& comparison, const Scenario& scenario, const Observation& seen, const Side& original,
              const Side* port, const Options& options) {
  const Diagnosis diagnosis = diagnose(scenario, seen, original, port, deadlineOf(options));
  append(comparison.notes, diagnosis.notes);

  if (diagnosis.verdict == Verdict::Differs) {
    comparison.verdict = Verdict::Differs;
    append(comparison.causes, diagnosis.causes);
  }
  const bool namesAlpha = std::ranges::count(comparison.causes, "alpha", &Cause::id) > 0;
  if (seen.hasWrongAlpha && !namesAlpha) {
    addFault(
        comparison,
        {"alpha", "The port's alpha is not the original's, so its host shows what lies behind the picture.",
         "ShaderToy ignores the alpha that mainImage gives. Write an alpha of 1."});
  }
  // Next to a cut loop, only a mistake with a name stands.
  if (comparison.causes.empty()) {
    std::optional<Cause> cut = findCutLoop(scenario, original, "original");
    if (!cut && port != nullptr) cut = findCutLoop(scenario, *port, "port");
    if (cut) {
      comparison.verdict = Verdict::Inconclusive;
      comparison.causes = {*cut};
      return;
    }
  }
  if (diagnosis.verdict == Verdict::Inconclusive) append(comparison.causes, diagnosis.causes);
  if (comparison.verdict == Verdict::Differs) return;
  if (diagnosis.verdict == Verdict::Match)
    comparison.causes = doubtsAboutMatch(scenario, seen, *original.compiled);
  if (!comparison.causes.empty()) comparison.verdict = Verdict::Inconclusive;
}

void compareSound(Comparison& comparison, const Scenario& scenario, const Side& original, const Side& port) {
  if (!original.compiled->soundPass()) return;
  if (!port.compiled->soundPass()) {
    if (comparison.verdict == Verdict::Differs) return;
    comparison.verdict = Verdict::Inconclusive;
    comparison.causes.push_back({"no-sound", "The original has a Sound pass, and the port has none.",
                                 "Port it too, or compare the pictures alone with --without-sound."});
    return;
  }
  comparison.passes.emplace_back("Sound");
  const auto first = firstDifferenceInSound(original.compiled, port.compiled, scenario.moments.front().input);
  if (!first || comparison.verdict == Verdict::Differs) return;
  comparison.verdict = Verdict::Differs;
  comparison.causes.clear();
  comparison.first = first;
}

}  // namespace

const char* nameOf(Verdict verdict) {
  return verdict == Verdict::Match ? "match" : verdict == Verdict::Differs ? "differs" : "inconclusive";
}

Comparison compareShaders(const gl::Device& device, const Shader& original, Shader port,
                          const Options& options) {
  const Side expected = compileInHost(device, original, options, {});
  Diagnostics notes = expected.compiled->warnings;
  if (lendChannels(original, port))
    notes.push_back({Severity::Note, "lent-channels",
                     "the port binds no channel, so it reads the original's, sampled alike"});
  Side found;
  std::vector<Cause> faults;
  try {
    found = compileInHost(device, port, options, guaranteesOfHost(port));
    faults = refusalsOfHost(port);
  } catch (const ShaderError& error) {
    return {.verdict = Verdict::Differs,
            .causes = {notCompiling(error.diagnostics().front())},
            .size = options.job.size,
            .notes = notes};
  }
  const Scenario scenario = scriptedScenario(options.job, *expected.compiled, *found.compiled);
  Observation seen = runSideBySide(scenario, expected.compiled, found.compiled);
  Comparison comparison = recordOf(scenario, seen);
  comparison.notes = notes;
  for (const Cause& fault : faults) addFault(comparison, fault);

  if (seen.first && guaranteesOfHost(port) != glsl::Guarantees()) {
    const Side guarded = compileInHost(device, port, options, {});
    const std::vector<Cause> reliances = findReliance(scenario, found, guarded);
    for (const Cause& reliance : reliances) addFault(comparison, reliance);
    // Further mistakes are looked for with those mended.
    if (!reliances.empty()) seen = runSideBySide(scenario, expected.compiled, guarded.compiled);
  }
  conclude(comparison, scenario, seen, expected, &found, options);
  for (const Step& step : expected.compiled->plan.steps) {
    // A buffer without feedback may hold what it likes, if the picture is right.
    if (comparison.verdict == Verdict::Match && seen.wrongBuffers[step.target])
      std::erase(comparison.passes, nameOf(original.passes[step.pass]));
  }
  compareSound(comparison, scenario, expected, found);
  if (comparison.verdict == Verdict::Match) comparison.first.reset();
  return comparison;
}

Comparison compareWithCapture(const gl::Device& device, const Shader& original,
                              const std::filesystem::path& capture, const Options& options) {
  const Side expected = compileInHost(device, original, options, {});
  const auto [scenario, film] = readCapture(capture, options.job, *expected.compiled);
  const Observation seen = runBeside(scenario, expected.compiled, film);
  Comparison comparison = recordOf(scenario, seen);
  comparison.notes = expected.compiled->warnings;
  conclude(comparison, scenario, seen, expected, nullptr, options);
  if (comparison.verdict == Verdict::Match) comparison.first.reset();
  return comparison;
}

}  // namespace mainimage::compare
