#include "runtime/compare/experiment/scorer.h"

#include <algorithm>
#include <array>

namespace mainimage::compare {
namespace {

// The first two offsets are in pixels. They exceed real rounding errors, so four directions find nearly all
// pixels that are sensitive to rounding. The buffer offset is smaller, because feedback accumulates it.
constexpr double kImagePerturbation = 1.0 / 512;
constexpr double kBufferPerturbation = 1.0 / 16384;
constexpr double kTimePerturbation = 4e-7;
constexpr double kHashPerturbation = 1.3e-4;
constexpr auto kDirections = std::to_array<Point>({{1, 0.6}, {-1, -0.6}, {0.5, -1}, {-0.5, 1}});
constexpr int kNoiseBlock = 8;

Combination perturbed(const Combination& combination, Point direction) {
  const auto shiftBy = [=](double pixels) {
    return [=](Mistakes& mistakes) { mistakes.remap({1, pixels * direction.x}, {1, pixels * direction.y}); };
  };
  const auto perturbTimeAndHashes = [=](Mistakes& mistakes) {
    mistakes.hashFactor = 1 + kHashPerturbation * direction.x;
    mistakes.inputChanges.emplace_back(
        [=](FrameInput& input) { input.seconds *= 1 + kTimePerturbation * direction.x; });
  };
  return combination + Hypothesis{{}, shiftBy(kBufferPerturbation)} + Hypothesis{{}, perturbTimeAndHashes} +
         Hypothesis{{}, shiftBy(kImagePerturbation), TargetSet().set(kImageTarget)};
}

Agreement agreementOfFrame(const Image& drawn, const Image& expected, std::vector<const Image*> perturbations,
                           const Tolerance& tolerance) {
  Mask sensitive(drawn.size.area());
  double noiseLevels = 0;
  for (const Image* perturbation : perturbations) {
    const Mask moved = wrongPixels(drawn, *perturbation, {std::max(tolerance.levels / 2, 1)});
    std::transform(sensitive.begin(), sensitive.end(), moved.begin(), sensitive.begin(), std::logical_or<>());
    noiseLevels = std::max(noiseLevels, meanLevels(drawn, *perturbation, kNoiseBlock));
  }
  const bool isLossless = tolerance.block == 1;
  const Mask wrong = wrongPixels(drawn, expected, tolerance);
  const Mask nearSensitive = dilated(sensitive, drawn.size);
  perturbations.push_back(&drawn);
  const auto wrongBeyond = [&](int radius) {
    Mask beyond = wrong;
    for (std::size_t pixel = 0; pixel < wrong.size(); ++pixel) {
      if (wrong[pixel] && nearSensitive[pixel])
        beyond[pixel] =
            isLossless && !isWithinNeighborRange(expected, pixel, perturbations, radius, tolerance.levels);
    }
    return beyond;
  };
  const Mask outliers = wrongBeyond(1);
  // Four perturbations miss some sensitive pixels, but never a solid patch of them.
  if (coverageOf(outliers) > coverageOf(sensitive) / 4 || (isLossless && hasSolidPatch(outliers, drawn.size)))
    return Agreement::Differs;

  // In a sparse image such as a star field, a few pixels are the whole content, so the limit on wrong pixels
  // also depends on the number of edge pixels.
  const bool isFew = coverageOf(wrong) <=
                     std::min(tolerance.outlierFraction, coverageOf(edgesOf(drawn, tolerance.levels)) / 8);
  // Rounding can move an edge, but it cannot make a feature vanish.
  Mask unexplained = wrongBeyond(0);
  for (std::size_t pixel = 0; isFew && isLossless && pixel < wrong.size(); ++pixel) {
    if (wrong[pixel] && !isWithinNeighborRange(drawn, pixel, std::array{&expected}, 1, tolerance.levels))
      unexplained[pixel] = true;
  }
  const bool isExplained =
      coverageOf(unexplained) <= coverageOf(wrong) / 2 + 2.0 / static_cast<double>(wrong.size());
  if (isFew && isExplained && !hasSolidPatch(wrong, drawn.size)) return Agreement::Rounding;
  return meanLevels(drawn, expected, kNoiseBlock) <= 2 * noiseLevels + tolerance.levels / 4.0
             ? Agreement::Noise
             : Agreement::Differs;
}

Agreement agreementAt(const std::set<std::size_t>& indices, Experiment& experiment,
                      const Combination& combination, const FrameSet& drawn, const FrameSet& expected) {
  std::vector<FrameSet> renders;
  renders.reserve(kDirections.size());
  for (const Point direction : kDirections)
    renders.push_back(experiment.render(perturbed(combination, direction), indices));
  Agreement worst = Agreement::Same;
  for (const std::size_t index : indices) {
    std::vector<const Image*> perturbations;
    perturbations.reserve(renders.size());
    for (const FrameSet& render : renders) perturbations.push_back(&render.at(index));
    worst = std::max(worst, agreementOfFrame(drawn.at(index), expected.at(index), perturbations,
                                             experiment.scenario().tolerance));
  }
  return worst;
}

}  // namespace

Agreement agreementOf(Experiment& experiment, const Combination& combination, const FrameSet& drawn,
                      const FrameSet& expected) {
  std::set<std::size_t> indices;
  for (const auto& entry : wrongFractions(drawn, expected, experiment.scenario().tolerance))
    indices.insert(entry.first);
  if (indices.empty()) return Agreement::Same;
  // A real mistake nearly always shows in the first wrong frame, so that frame is tested before the others.
  const Agreement first =
      agreementAt({indices.extract(indices.begin()).value()}, experiment, combination, drawn, expected);
  return first == Agreement::Differs
             ? first
             : std::max(first, agreementAt(indices, experiment, combination, drawn, expected));
}

std::map<std::size_t, double> wrongFractions(const FrameSet& a, const FrameSet& b,
                                             const Tolerance& tolerance) {
  std::map<std::size_t, double> fractions;
  for (const auto& [index, image] : a) {
    const double fraction = coverageOf(wrongPixels(image, b.at(index), tolerance));
    if (fraction > 0) fractions[index] = fraction;
  }
  return fractions;
}

}  // namespace mainimage::compare
