#include "player/kiosk/renderer/nan_detector.h"

#include <algorithm>
#include <map>

namespace mainimage::kiosk {
namespace {

constexpr Size kSampleGrid = {32, 18};
constexpr double kMinSpread = 0.2;
constexpr double kNearlyAll = 0.98;

using GridColor = std::array<std::uint8_t, 4>;

std::vector<GridColor> sampleGrid(const gl::Texture& texture, TextureProbe::ViewOptions view,
                                  Renderer& renderer, TextureProbe& probe) {
  const gl::Texture grid({kSampleGrid});
  probe.draw(texture, view, grid);
  std::vector<GridColor> colors(kSampleGrid.area());
  renderer.canvas().readInto(grid, colors.data());
  return colors;
}

}  // namespace

bool NanDetector::isBlankedByNan(Renderer& renderer, TextureProbe& probe) {
  std::vector<GridColor> image;
  for (const Step& step : renderer.shader().plan.steps) {
    if (!step.hasFeedback || step.target >= kMaxBuffers) continue;
    // With this range the probe draws finite values black, and marks NaN and infinity with full blue.
    const std::vector<GridColor> marks =
        sampleGrid(renderer.contentsOf(step.target), {.highest = 1e37F}, renderer, probe);
    const auto isMark = [](GridColor color) { return color[2] == UINT8_MAX; };
    const auto marked = static_cast<double>(std::ranges::count_if(marks, isMark));
    const double share = marked / static_cast<double>(marks.size());
    std::optional<double>& lowestShare = lowestShares_.at(step.target);
    lowestShare = std::min(lowestShare.value_or(share), share);
    if (share < kNearlyAll && share - *lowestShare < kMinSpread) continue;

    if (image.empty()) image = sampleGrid(renderer.image(), {}, renderer, probe);
    std::map<GridColor, int> counts;
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (isMark(marks[i]) && ++counts[image[i]] >= kNearlyAll * marked) return true;
    }
  }
  return false;
}

}  // namespace mainimage::kiosk
