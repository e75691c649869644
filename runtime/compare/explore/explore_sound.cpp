#include "runtime/compare/explore/explore_sound.h"

#include <algorithm>
#include <cmath>

#include "runtime/media/audio/samples.h"

namespace mainimage::compare {
namespace {

constexpr double kSoundBudgetSeconds = 40;
constexpr std::int64_t kStretchSamples = 4096;  // A driver draws fewer rows of a block no faster.
constexpr double kMaxGapSeconds = 1;
constexpr double kOperationsPerSampleRead = 300;
constexpr int kMeasuredStretches = 400;

std::vector<SampleRange> spreadStretches(std::int64_t period) {
  if (period <= kStretchSamples) return {{0, sampleAt(kSoundSeconds)}};
  std::vector<SampleRange> stretches;
  for (std::int64_t first = 0; first < sampleAt(kSoundSeconds); first += period)
    stretches.push_back({first, kStretchSamples});
  return stretches;
}

/// Returns the job's input with each other date and value of a uniform that either Sound pass reads.
std::vector<FrameInput> otherSoundInputs(const InputSpace& space, std::array<const CompiledPass*, 2> passes) {
  std::vector<FrameInput> inputs;
  for (const auto& [names, values] : space.uniforms) {
    const bool isRead = std::ranges::any_of(passes, [&, &own = names](const CompiledPass* pass) {
      return std::ranges::find_first_of(pass->uniforms, own, {}, &BoundUniform::name) != pass->uniforms.end();
    });
    for (std::size_t i = 0; isRead && i < values.size(); ++i) {
      FrameInput& input = inputs.emplace_back(space.job.input.at(0));
      for (const std::string& name : names) input.uniforms[name] = values[i];
    }
  }
  if (space.fixed.date || std::ranges::none_of(passes, [](const CompiledPass* pass) {
        return pass->uses(UniformSemantic::Date);
      }))
    return inputs;
  for (const auto& parts : {std::array{2023., 6., 14., 12'345.}, std::array{2031., 11., 25., 79'999.}})
    inputs.emplace_back(space.job.input.at(0)).date = dateFromParts(parts);
  return inputs;
}

}  // namespace

std::optional<SoundFinding> exploreSound(const InputSpace& space, ExploredSide original, ExploredSide port,
                                         double effort, Evidence& evidence) {
  std::vector<std::int64_t> starts;
  starts.reserve(kMeasuredStretches + space.soundSeconds.size());
  for (int i = 0; i < kMeasuredStretches; ++i)
    starts.push_back(sampleAt(kSoundSeconds * i / kMeasuredStretches));
  for (const double seconds : space.soundSeconds) starts.push_back(sampleAt(seconds + .5));
  std::vector<std::int64_t> fewStarts(kOpeningStretches.size());
  std::ranges::transform(kOpeningStretches, fewStarts.begin(), &SampleRange::first);
  const FrameInput usual = space.job.input.at(0);
  double operations = 0;
  std::vector<const CompiledPass*> passes;
  for (const auto& [side, coverage] : {original, port}) {
    const std::size_t pass = side.compiled->soundPass().value();
    passes.push_back(&side.compiled->passes[pass]);
    coverage.measureSound(fewStarts, usual);
    operations += coverage.operationsOf(pass) + kOperationsPerSampleRead;
  }
  const double overrun =
      operations * kSoundSeconds * kSampleRate / (effort * kSoundBudgetSeconds * kOperationsPerSecond);
  const double period =
      std::min(std::ceil(overrun), std::floor(kMaxGapSeconds * kSampleRate / kStretchSamples));
  std::vector<SampleRange> stretches = spreadStretches(static_cast<std::int64_t>(period) * kStretchSamples);
  for (const double seconds : space.soundSeconds) stretches.push_back({sampleAt(seconds - .25), kSampleRate});
  for (const SampleRange& stretch : stretches)
    evidence.soundSeconds += static_cast<double>(stretch.count) / kSampleRate;

  const auto compareAt = [&](const FrameInput& input, std::span<const SampleRange> ranges) {
    const auto first = firstDifferenceInSound(original.side.compiled, port.side.compiled, input, ranges);
    return first ? std::optional(SoundFinding{*first, input}) : std::nullopt;
  };
  std::optional<SoundFinding> finding = compareAt(usual, stretches);
  for (const FrameInput& input : otherSoundInputs(space, {passes[0], passes[1]})) {
    if (!finding) finding = compareAt(input, kOpeningStretches);
  }
  for (const ExploredSide& each : {original, port}) {
    if (!finding) each.coverage.measureSound(starts, usual);
  }
  return finding;
}

}  // namespace mainimage::compare
