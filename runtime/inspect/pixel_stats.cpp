#include "runtime/inspect/black_image.h"

#include <algorithm>
#include <cmath>

#include "runtime/inspect/test_frames.h"

namespace mainimage {
namespace {

constexpr float kMinBrightness = 1.5F / 255;
constexpr float kUndrawn = -1234;  // The alpha of a pixel that no frame has written.

/// Returns whether the picture is black.
bool surveyPicture(const std::vector<float>& values, PixelStats& survey) {
  float highest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 4 != 3) {
      highest = std::fmax(highest, values[i]);
      survey.lowest = std::fmin(survey.lowest, values[i]);
    } else if (values[i] != kUndrawn) {
      survey.isNeverDrawn = false;
      survey.isTranslucent |= values[i] < 1 - kMinBrightness;
    }
  }
  survey.highest = std::max(survey.highest, highest);
  return highest < kMinBrightness;
}

std::optional<NanOccurrence> findNan(const std::vector<float>& values, Size size, int components) {
  std::optional<NanOccurrence> sighting;
  for (int pixel = 0; pixel < std::ssize(values) / 4; ++pixel) {
    if (std::none_of(&values[4 * pixel], &values[4 * pixel] + components,
                     [](float value) { return std::isnan(value); }))
      continue;
    if (!sighting) sighting = {.x = pixel % size.width, .y = pixel / size.width};
    sighting->share += 1 / static_cast<double>(size.area());
  }
  return sighting;
}

}  // namespace

PixelStats measurePixels(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                         std::span<const FrameInput> frames) {
  Renderer renderer(compiled, size);
  renderer.canvas().clear(renderer.image(), {0, 0, 0, kUndrawn});
  PixelStats survey;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const bool isMoment = frame + kSampleFrameCount >= frames.size();
    renderer.draw(frames[frame], isMoment ? Passes::All : Passes::OnlyFeedback);
    for (const Step& step : compiled->plan.steps) {
      const bool isPicture = step.target == kImageTarget;
      if (step.target == kCubeTarget || (!isMoment && (isPicture || !step.hasFeedback))) continue;
      const std::vector<float> values = renderer.canvas().readFloats(renderer.contentsOf(step.target));
      if (isPicture)
        (frame + 1 == frames.size() ? survey.isBlackWithMouse : survey.isBlackUntouched) &=
            surveyPicture(values, survey);

      std::optional<NanOccurrence> seen = findNan(values, size, isPicture ? 3 : 4);
      const auto known = std::ranges::find(survey.nans, step.target,
                                           [](const NanOccurrence& nan) { return nan.step.target; });
      if (known == survey.nans.end()) {
        if (seen) survey.nans.push_back({step, frame, seen->x, seen->y, seen->share});
      } else if (seen) {
        known->share = std::max(known->share, seen->share);
      } else if (frame + kSampleFrameCount <= frames.size()) {
        survey.nans.erase(known);  // It healed before the first moment.
      }
    }
  }
  return survey;
}

}  // namespace mainimage
