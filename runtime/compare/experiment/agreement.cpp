#include "runtime/compare/experiment/agreement.h"

#include <algorithm>
#include <array>

namespace mainimage::compare {
namespace {

// In pixels. A nudge is larger than real rounding, so that four of them find nearly all that it can change.
// Buffers get less, since feedback would smear by it in every frame.
constexpr double kPictureNudge = 1.0 / 512;
constexpr double kBufferNudge = 1.0 / 16384;
constexpr double kRelativeNudge = 4e-7;
constexpr double kHashNudge = 1.3e-4;
constexpr auto kDirections = std::to_array<Point>({{1, 0.6}, {-1, -0.6}, {0.5, -1}, {-0.5, 1}});
constexpr int kNoiseBlock = 8;

Theory nudged(const Theory& theory, Point direction) {
  const auto shiftBy = [=](double pixels) {
    return [=](Mistakes& mistakes) { mistakes.remap({1, pixels * direction.x}, {1, pixels * direction.y}); };
  };
  const auto stir = [=](Mistakes& mistakes) {
    mistakes.hashFactor = 1 + kHashNudge * direction.x;
    mistakes.inputChanges.emplace_back(
        [=](FrameInput& input) { input.seconds *= 1 + kRelativeNudge * direction.x; });
  };
  return theory + Hypothesis{{}, shiftBy(kBufferNudge)} + Hypothesis{{}, stir} +
         Hypothesis{{}, shiftBy(kPictureNudge), TargetSet().set(kImageTarget)};
}

Agreement agreementOfFrame(const Image& drawn, const Image& wanted, std::vector<const Image*> nudges,
                           const Tolerance& tolerance) {
  Mask fragile(drawn.size.area());
  double noiseLevels = 0;
  for (const Image* nudge : nudges) {
    const Mask moved = wrongPixels(drawn, *nudge, {tolerance.levels / 2});
    std::transform(fragile.begin(), fragile.end(), moved.begin(), fragile.begin(), std::logical_or<>());
    noiseLevels = std::max(noiseLevels, meanLevels(drawn, *nudge, kNoiseBlock));
  }
  const bool isLossless = tolerance.block == 1;
  const Mask wrong = wrongPixels(drawn, wanted, tolerance);
  const Mask nearFragile = widened(fragile, drawn.size);
  nudges.push_back(&drawn);
  const auto wrongBeyond = [&](int reach) {
    Mask beyond = wrong;
    for (std::size_t pixel = 0; pixel < wrong.size(); ++pixel) {
      if (wrong[pixel] && nearFragile[pixel])
        beyond[pixel] = isLossless && !liesAmong(wanted, pixel, nudges, reach, tolerance.levels);
    }
    return beyond;
  };
  const Mask stray = wrongBeyond(1);
  // Four nudges miss some of what rounding can do, but no whole patch.
  if (shareOf(stray) > shareOf(fragile) / 4 || (isLossless && hasPatch(stray, drawn.size)))
    return Agreement::Differs;

  // Stars that come from a hash are few too, but they are all that there is to see.
  const bool isFew =
      shareOf(wrong) <= std::min(tolerance.strayShare, shareOf(edgesOf(drawn, tolerance.levels)) / 8);
  // Rounding moves an edge, but makes nothing vanish.
  Mask unexplained = wrongBeyond(0);
  for (std::size_t pixel = 0; isFew && isLossless && pixel < wrong.size(); ++pixel) {
    if (wrong[pixel] && !liesAmong(drawn, pixel, std::array{&wanted}, 1, tolerance.levels))
      unexplained[pixel] = true;
  }
  const bool isExplained =
      shareOf(unexplained) <= shareOf(wrong) / 2 + 2.0 / static_cast<double>(wrong.size());
  if (isFew && isExplained && !hasPatch(wrong, drawn.size)) return Agreement::Rounding;
  return meanLevels(drawn, wanted, kNoiseBlock) <= 2 * noiseLevels + tolerance.levels / 4.0
             ? Agreement::Noise
             : Agreement::Differs;
}

Agreement agreementAt(const std::set<std::size_t>& moments, Experiment& experiment, const Theory& theory,
                      const FrameSet& drawn, const FrameSet& wanted) {
  std::vector<FrameSet> films;
  films.reserve(kDirections.size());
  for (const Point direction : kDirections)
    films.push_back(experiment.film(nudged(theory, direction), moments));
  Agreement worst = Agreement::Same;
  for (const std::size_t moment : moments) {
    std::vector<const Image*> nudges;
    nudges.reserve(films.size());
    for (const FrameSet& film : films) nudges.push_back(&film.at(moment));
    worst = std::max(worst, agreementOfFrame(drawn.at(moment), wanted.at(moment), nudges,
                                             experiment.scenario().tolerance));
  }
  return worst;
}

}  // namespace

Agreement agreementOf(Experiment& experiment, const Theory& theory, const FrameSet& drawn,
                      const FrameSet& wanted) {
  std::set<std::size_t> moments;
  for (const auto& entry : wrongShares(drawn, wanted, experiment.scenario().tolerance))
    moments.insert(entry.first);
  if (moments.empty()) return Agreement::Same;
  // A real mistake nearly always shows in the first, which saves drawing the rest.
  const Agreement first =
      agreementAt({moments.extract(moments.begin()).value()}, experiment, theory, drawn, wanted);
  return first == Agreement::Differs
             ? first
             : std::max(first, agreementAt(moments, experiment, theory, drawn, wanted));
}

std::map<std::size_t, double> wrongShares(const FrameSet& a, const FrameSet& b, const Tolerance& tolerance) {
  std::map<std::size_t, double> shares;
  for (const auto& [moment, picture] : a) {
    const double share = shareOf(wrongPixels(picture, b.at(moment), tolerance));
    if (share > 0) shares[moment] = share;
  }
  return shares;
}

}  // namespace mainimage::compare
