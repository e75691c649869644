#include "runtime/compare/measure/side_by_side.h"

#include <algorithm>

#include "runtime/render/sound_pass.h"

namespace mainimage::compare {
namespace {

// Reading Cube A takes longer than all else, and a difference in it reaches the picture anyway.
constexpr std::size_t kMomentsWithCube = 2;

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
    const std::vector<float> found = port.canvas().readFloats(port.contentsOf(step.target), face);
    const std::optional<std::size_t> pixel = firstWrongValue(expected, found);
    if (!pixel) continue;
    FirstDifference first =
        differenceAt(nameOf(original.shader().shader.passes[step.pass]), input, texture.size(), *pixel);
    first.face = face;
    first.original = valuesAt(expected, *pixel);
    first.port = valuesAt(found, *pixel);
    return first;
  }
  return std::nullopt;
}

}  // namespace

void Observation::add(const Scenario& scenario, std::size_t moment, Image originalPicture,
                      Image portPicture) {
  const auto& [input, role, event] = scenario.moments[moment];
  Mask wrong = wrongPixels(originalPicture, portPicture, scenario.tolerance);
  const double wrongColors = shareOf(wrong);
  if (const Mask alphas = wrongAlphas(originalPicture, portPicture, scenario.tolerance); firstOf(alphas)) {
    hasWrongAlpha = true;
    std::transform(wrong.begin(), wrong.end(), alphas.begin(), wrong.begin(), std::logical_or<>());
  }
  errors.push_back(
      {input.frame, input.seconds, event, shareOf(wrong), meanLevels(originalPicture, portPicture)});
  if (const std::optional<std::size_t> pixel = firstOf(wrong); pixel && !first) {
    first = differenceAt("Image", input, scenario.size, *pixel);
    first->original = valuesAt(originalPicture.texels, *pixel, 255);
    first->port = valuesAt(portPicture.texels, *pixel, 255);
  }
  // A difference that lasts for a few frames between key ones must be judged too.
  if (role != FrameRole::Key && wrongColors <= 2 * worstKept_) return;
  worstKept_ = std::max(worstKept_, wrongColors);
  original[moment] = std::move(originalPicture);
  port[moment] = std::move(portPicture);
}

Observation runSideBySide(const Scenario& scenario, const std::shared_ptr<const CompiledShader>& original,
                          const std::shared_ptr<const CompiledShader>& port) {
  Observation seen;
  std::vector<Step> buffers;
  for (const Step& step : original->plan.steps) {
    if (step.target != kImageTarget && targetsOf(*original) != targetsOf(*port)) continue;
    if (step.target != kImageTarget) buffers.push_back(step);
    seen.passes.push_back(nameOf(original->shader.passes[step.pass]));
  }
  const bool hasFeedback = original->plan.hasFeedback() || port->plan.hasFeedback();
  Renderer expected(original, scenario.size);
  Renderer found(port, scenario.size);
  startAfresh(expected);
  startAfresh(found);
  for (std::size_t moment = 0; moment < scenario.moments.size(); ++moment) {
    if (!hasFeedback && scenario.moments[moment].role == FrameRole::Feedback) continue;
    const FrameInput& input = scenario.moments[moment].input;
    expected.draw(input);
    found.draw(input);
    for (const Step& step : buffers) {
      if (seen.wrongBuffers[step.target] || (step.target == kCubeTarget && moment >= kMomentsWithCube))
        continue;
      const std::optional<FirstDifference> difference = firstDifferenceIn(step, expected, found, input);
      seen.wrongBuffers[step.target] = difference.has_value();
      if (!difference || seen.first) continue;
      seen.first = difference;
      seen.firstTarget = step.target;
    }
    seen.add(scenario, moment, pictureOf(expected), pictureOf(found));
  }
  return seen;
}

Observation runBeside(const Scenario& scenario, const std::shared_ptr<const CompiledShader>& original,
                      const FrameSet& captured) {
  Observation seen;
  seen.passes = {"Image"};
  Renderer renderer(original, scenario.size);
  startAfresh(renderer);
  for (std::size_t moment = 0; moment < scenario.moments.size(); ++moment) {
    const auto picture = captured.find(moment);
    renderer.draw(scenario.moments[moment].input,
                  picture == captured.end() ? Passes::OnlyFeedback : Passes::All);
    if (picture != captured.end()) seen.add(scenario, moment, pictureOf(renderer), picture->second);
  }
  return seen;
}

std::optional<FirstDifference> firstDifferenceInSound(const std::shared_ptr<const CompiledShader>& original,
                                                      const std::shared_ptr<const CompiledShader>& port,
                                                      const FrameInput& input) {
  constexpr float kAudibleLevel = 1.F / 256;
  SoundPass expectedPass(original);
  SoundPass foundPass(port);
  std::vector<StereoSample> expected(kSampleRate / 4);
  std::vector<StereoSample> found(expected.size());
  for (const double seconds : {0.0, 1.3, 7.4, 19.1, 61.7}) {
    const std::int64_t start = sampleAt(seconds);
    expectedPass.render(start, expected, input);
    foundPass.render(start, found, input);
    const auto [a, b] = std::ranges::mismatch(expected, found, [](StereoSample x, StereoSample y) {
      return std::max(std::abs(x.left - y.left), std::abs(x.right - y.right)) <= kAudibleLevel;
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
