#include "runtime/inspect/black_image.h"

#include <algorithm>
#include <cmath>

#include "runtime/inspect/test_frames.h"

namespace mainimage {
namespace {

constexpr float kMinBrightness = 1.5F / 255;
constexpr float kUndrawn = -1234;  // A pixel that no frame has written keeps this alpha.

/// Returns whether the image is black.
bool measureImage(const std::vector<float>& values, PixelStats& stats) {
  float highest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 4 != 3) {
      highest = std::fmax(highest, values[i]);
      stats.lowest = std::fmin(stats.lowest, values[i]);
    } else if (values[i] != kUndrawn) {
      stats.isNeverDrawn = false;
      stats.isTranslucent |= values[i] < 1 - kMinBrightness;
    }
  }
  stats.highest = std::max(stats.highest, highest);
  return highest < kMinBrightness;
}

std::optional<NanOccurrence> findNan(const std::vector<float>& values, Size size, int components) {
  std::optional<NanOccurrence> occurrence;
  for (int pixel = 0; pixel < std::ssize(values) / 4; ++pixel) {
    if (std::none_of(&values[4 * pixel], &values[4 * pixel] + components,
                     [](float value) { return std::isnan(value); }))
      continue;
    if (!occurrence) occurrence = {.x = pixel % size.width, .y = pixel / size.width};
    occurrence->share += 1 / static_cast<double>(size.area());
  }
  return occurrence;
}

}  // namespace

PixelStats measurePixels(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                         std::span<const FrameInput> frames) {
  Renderer renderer(compiled, size);
  renderer.canvas().clear(renderer.image(), {0, 0, 0, kUndrawn});
  PixelStats stats;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const bool isSampleFrame = frame + kSampleFrameCount >= frames.size();
    renderer.draw(frames[frame], isSampleFrame ? Passes::All : Passes::OnlyFeedback);
    for (const Step& step : compiled->plan.steps) {
      const bool isImage = step.target == kImageTarget;
      if (step.target == kCubeTarget || (!isSampleFrame && (isImage || !step.hasFeedback))) continue;
      const std::vector<float> values = renderer.canvas().readFloats(renderer.contentsOf(step.target));
      if (isImage)
        (frame + 1 == frames.size() ? stats.isBlackWithMouse : stats.isBlackWithoutMouse) &=
            measureImage(values, stats);

      std::optional<NanOccurrence> seen = findNan(values, size, isImage ? 3 : 4);
      const auto known = std::ranges::find(stats.nans, step.target,
                                           [](const NanOccurrence& nan) { return nan.step.target; });
      if (known == stats.nans.end()) {
        if (seen) stats.nans.push_back({step, frame, seen->x, seen->y, seen->share});
      } else if (seen) {
        known->share = std::max(known->share, seen->share);
      } else if (frame + kSampleFrameCount <= frames.size()) {
        stats.nans.erase(known);  // It was gone before the first sample frame.
      }
    }
  }
  return stats;
}

}  // namespace mainimage
