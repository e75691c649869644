#include "runtime/compare/measure/side_by_side.h"

#include <algorithm>

#include "runtime/render/sound_pass.h"

namespace mainimage::compare {
namespace {

// Cube A is compared only in the first frames. Its readback is slow, and differences reach the image anyway.
constexpr std::size_t kFramesWithCubeCompared = 2;

template <typename Number>
std::vector<double> valuesAt(const std::vector<Number>& rgba, std::size_t pixel, double unit = 1) {
  std::vector<double> values(4);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = rgba[4 * pixel + i] / unit;
  return values;
}

FirstDifference differenceAt(std::string pass, const FrameInput& input, Size size, std::size_t pixel) {
  return {std::move(pass), input.frame, input.seconds, static_cast<int>(pixel % size.width),
          static_cast<int>(pixel / size.width)};
}

TargetSet targetsOf(const CompiledShader& shader) {
  TargetSet targets;
  for (const Step& step : shader.plan.steps) targets.set(step.target);
  return targets;
}

std::optional<FirstDifference> firstDifferenceIn(const Step& step, Renderer& original, Renderer& port,
                                                 const FrameInput& input) {
  const gl::Texture& texture = original.contentsOf(step.target);
  for (int face = 0; face < texture.layout().faceCount(); ++face) {
    const std::vector<float> expected = original.canvas().readFloats(texture, face);
    const std::vector<float> actual = port.canvas().readFloats(port.contentsOf(step.target), face);
    const std::optional<std::size_t> pixel = firstWrongValue(expected, actual);
    if (!pixel) continue;
    FirstDifference first =
        differenceAt(nameOf(original.shader().shader.passes[step.pass]), input, texture.size(), *pixel);
    first.face = face;
    first.original = valuesAt(expected, *pixel);
    first.port = valuesAt(actual, *pixel);
    return first;
  }
  return std::nullopt;
}

}  // namespace

void Observation::add(const Scenario& scenario, std::size_t index, Image originalImage, Image portImage) {
  const auto& [input, role, event] = scenario.frames[index];
  Mask wrong = wrongPixels(originalImage, portImage, scenario.tolerance);
  const double wrongColors = coverageOf(wrong);
  if (const Mask alphas = wrongAlphas(originalImage, portImage, scenario.tolerance); firstOf(alphas)) {
    hasWrongAlpha = true;
    std::transform(wrong.begin(), wrong.end(), alphas.begin(), wrong.begin(), std::logical_or<>());
  }
  measured.frameErrors.push_back(
      {input.frame, input.seconds, event, coverageOf(wrong), meanLevels(originalImage, portImage)});
  if (const std::optional<std::size_t> pixel = firstOf(wrong); pixel && !measured.firstDifference) {
    measured.firstDifference = differenceAt("Image", input, scenario.size, *pixel);
    measured.firstDifference->original = valuesAt(originalImage.texels, *pixel, 255);
    measured.firstDifference->port = valuesAt(portImage.texels, *pixel, 255);
  }
  // A frame that is much worse than all kept ones is kept too, so that a brief difference between key frames
  // gets diagnosed.
  if (role != FrameRole::Key && wrongColors <= 2 * worstKept_) return;
  worstKept_ = std::max(worstKept_, wrongColors);
  original[index] = std::move(originalImage);
  port[index] = std::move(portImage);
}

Observation runSideBySide(const Scenario& scenario, const std::shared_ptr<const CompiledShader>& original,
                          const std::shared_ptr<const CompiledShader>& port) {
  Observation observed;
  std::vector<Step> buffers;
  for (const Step& step : original->plan.steps) {
    if (step.target != kImageTarget && targetsOf(*original) != targetsOf(*port)) continue;
    if (step.target != kImageTarget) buffers.push_back(step);
    observed.measured.passes.push_back(nameOf(original->shader.passes[step.pass]));
  }
  const bool hasFeedback = original->plan.hasFeedback() || port->plan.hasFeedback();
  Renderer expected(original, scenario.size);
  Renderer actual(port, scenario.size);
  resetRenderer(expected);
  resetRenderer(actual);
  for (std::size_t index = 0; index < scenario.frames.size(); ++index) {
    if (!hasFeedback && scenario.frames[index].role == FrameRole::Feedback) continue;
    const FrameInput& input = scenario.frames[index].input;
    expected.draw(input);
    actual.draw(input);
    for (const Step& step : buffers) {
      if (observed.wrongBuffers[step.target] ||
          (step.target == kCubeTarget && index >= kFramesWithCubeCompared))
        continue;
      const std::optional<FirstDifference> difference = firstDifferenceIn(step, expected, actual, input);
      observed.wrongBuffers[step.target] = difference.has_value();
      if (!difference || observed.measured.firstDifference) continue;
      observed.measured.firstDifference = difference;
      observed.firstTarget = step.target;
    }
    observed.add(scenario, index, readImage(expected), readImage(actual));
  }
  return observed;
}

Observation runAgainstCapture(const Scenario& scenario, const std::shared_ptr<const CompiledShader>& original,
                              const FrameSet& captured) {
  Observation observed;
  observed.measured.passes = {"Image"};
  Renderer renderer(original, scenario.size);
  resetRenderer(renderer);
  for (std::size_t index = 0; index < scenario.frames.size(); ++index) {
    const auto image = captured.find(index);
    renderer.draw(scenario.frames[index].input, image == captured.end() ? Passes::OnlyFeedback : Passes::All);
    if (image != captured.end()) observed.add(scenario, index, readImage(renderer), image->second);
  }
  return observed;
}

std::optional<FirstDifference> firstDifferenceInSound(const std::shared_ptr<const CompiledShader>& original,
                                                      const std::shared_ptr<const CompiledShader>& port,
                                                      const FrameInput& input) {
  constexpr float kSoundTolerance = 1.F / 256;
  SoundPass expectedPass(original);
  SoundPass actualPass(port);
  std::vector<StereoSample> expected(kSampleRate / 4);
  std::vector<StereoSample> actual(expected.size());
  for (const double seconds : {0.0, 1.3, 7.4, 19.1, 61.7}) {
    const std::int64_t start = sampleAt(seconds);
    expectedPass.render(start, expected, input);
    actualPass.render(start, actual, input);
    const auto [a, b] = std::ranges::mismatch(expected, actual, [](StereoSample x, StereoSample y) {
      return std::max(std::abs(x.left - y.left), std::abs(x.right - y.right)) <= kSoundTolerance;
    });
    if (a == expected.end()) continue;
    const std::int64_t sample = start + (a - expected.begin());
    return FirstDifference{.pass = "Sound",
                           .frame = sample,
                           .seconds = static_cast<double>(sample) / kSampleRate,
                           .original = {a->left, a->right},
                           .port = {b->left, b->right}};
  }
  return std::nullopt;
}

}  // namespace mainimage::compare
