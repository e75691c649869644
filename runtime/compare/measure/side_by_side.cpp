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
    // A buffer that has a size of its own may have another in the port.
    if (expected.size() != actual.size() || expected == actual) continue;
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

void drawProbed(Renderer& renderer, const FrameInput& input, const Probing& probing, std::size_t index) {
  if (probing.afterPass)
    renderer.observePasses([&, index](const Step& step) { probing.afterPass(renderer, step, index); });
  if (probing.afterScriptCall) {
    renderer.observeScriptCalls([&, index](std::size_t pass, const Redraw& redraw) {
      probing.afterScriptCall(renderer, index, pass, redraw);
    });
  }
  if (probing.cellSize == 0) {
    renderer.draw(input);
    return;
  }
  const std::vector<Step>& steps = renderer.shader().plan.steps;
  const Size tile = {kSampledTileSide, kSampledTileSide};
  for (const Step& step : steps)
    renderer.drawPass(step, input, step.target == kImageTarget ? std::optional(tile) : std::nullopt);
  // Drawing the first tile has set the uniforms and bound the textures for the others.
  const gl::FullscreenProgram& program = renderer.shader().passes[steps.back().pass].program;
  program.use();
  renderer.canvas().paint(program, renderer.image(), {{.size = tile, .spacing = probing.cellSize}});
}

}  // namespace

void Observation::add(const Scenario& scenario, std::size_t index, Image originalImage, Image portImage) {
  const auto& [input, role, event] = scenario.frames[index];
  if (originalImage.texels == portImage.texels) {
    measured.frameErrors.push_back({input.frame, input.seconds, event});
    if (role != FrameRole::Key) return;
    original[index] = std::move(originalImage);
    port[index] = std::move(portImage);
    return;
  }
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
                          const std::shared_ptr<const CompiledShader>& port, const Probing& probing) {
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
  const std::size_t framesWithCube = probing.afterPass ? 0 : kFramesWithCubeCompared;
  for (std::size_t index = 0; index < scenario.frames.size(); ++index) {
    if (!hasFeedback && scenario.frames[index].role == FrameRole::Feedback) continue;
    const FrameInput& input = scenario.frames[index].input;
    drawProbed(expected, input, probing, index);
    drawProbed(actual, input, probing, index);
    for (const Step& step : buffers) {
      if (observed.wrongBuffers[step.target] || (step.target == kCubeTarget && index >= framesWithCube))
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
                                                      const FrameInput& input,
                                                      std::span<const SampleRange> ranges) {
  constexpr float kSoundTolerance = 1.F / 1024;
  constexpr std::int64_t kMaxChunk = 1 << 18;
  SoundPass expectedPass(original);
  SoundPass actualPass(port);
  std::vector<SampleRange> chunks;
  for (const auto [first, count] : ranges) {
    for (std::int64_t done = 0; done < count; done += kMaxChunk)
      chunks.push_back({first + done, std::min(count - done, kMaxChunk)});
  }
  for (const auto [start, count] : chunks) {
    std::vector<StereoSample> expected(count);
    std::vector<StereoSample> actual(count);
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
