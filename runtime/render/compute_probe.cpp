#include "runtime/render/compute_probe.h"

#include <fmt/format.h>

#include <cstdlib>

#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

constexpr Size kProbeSize = {320, 180};
constexpr int kInvisibleLevels = 3;
constexpr double kToleratedShare = 0.005;

std::string keyOf(const gl::Device& device, const Shader& shader, const CompileOptions& options) {
  std::string key = fmt::format("probe {} {}", device.identity, options.keepAlpha);
  for (const Pass& pass : shader.passes) {
    key += nameOf(pass) +
           stageSource(translate(shader, pass, options.cache), device.glsl, {Stage::Compute}).text;
    for (const Channel& channel : pass.channels) {
      key += fmt::format("{} {} {} {}\n", static_cast<int>(channel.kind), channel.buffer,
                         static_cast<int>(channel.sampler.filter), channel.media.path);
    }
  }
  return key;
}

bool drawsTheSame(Renderer& first, Renderer& second) {
  FrameInput input;
  for (const double seconds : {0.0, 0.6, 1.7, 3.1, 5.9, 11.3, 23.7, 47.1}) {
    input.seconds = seconds;
    const auto pictureOf = [&](Renderer& renderer) {
      renderer.draw(input);
      return renderer.canvas().readBytes(renderer.image());
    };
    if (shareOfVisibleDifferences(pictureOf(first), pictureOf(second)) > kToleratedShare) return false;
    ++input.frame;
  }
  return true;
}

}  // namespace

bool computeMatchesFragment(const gl::Device& device, const Shader& shader, CompileOptions options) {
  options.probesCompute = false;
  const auto rendererFor = [&](Stage stage) {
    options.stage = stage;
    return Renderer(compileShader(device, shader, options), kProbeSize);
  };
  try {
    const std::string key = keyOf(device, shader, options);
    if (const std::optional<std::string> answer = options.cache.find(key)) return answer == "same";
    Renderer fragment = rendererFor(Stage::Fragment);
    Renderer compute = rendererFor(Stage::Compute);
    const bool isSame = drawsTheSame(fragment, compute);
    options.cache.store(key, isSame ? "same" : "different");
    return isSame;
  } catch (const ShaderError&) {
    return false;  // The caller's own compiling will report it, with every pass's errors.
  }
}

double shareOfVisibleDifferences(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  double different = 0;
  for (std::size_t pixel = 0; pixel < a.size(); pixel += 4) {
    bool isVisible = false;
    for (std::size_t i = pixel; i < pixel + 4; ++i) isVisible |= std::abs(a[i] - b[i]) > kInvisibleLevels;
    different += isVisible ? 1 : 0;
  }
  return 4 * different / static_cast<double>(a.size());
}

}  // namespace mainimage
