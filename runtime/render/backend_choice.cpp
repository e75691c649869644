#include "runtime/render/backend_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

using Duration = std::chrono::duration<double>;

// The margin is wide, so that timing noise cannot make machines that share a job pick different back ends.
constexpr double kMinComputeSpeedup = 3;
constexpr Duration kMinMeasuredTime = std::chrono::milliseconds(2);
constexpr int kMaxBenchmarkSize = 2048;

constexpr const char* kBenchmarkShader = R"(vec4 mi_shade(vec4 fragCoord) {
  vec3 p = fragCoord.xyz * .01;
  for (int i = 0; i < 64 + int(fragCoord.z); ++i) p = abs(p) / (dot(p, p) + .1) - .7;
  return vec4(p, 1);
}
)";

Duration timeToPaint(const gl::Canvas& canvas, const gl::FullscreenProgram& program, int side) {
  const gl::Texture target({.size = {side, side}});
  program.use();
  Duration best = Duration::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    canvas.paint(program, target);
    glFinish();
    best = std::min<Duration>(best, std::chrono::steady_clock::now() - start);
  }
  return best;
}

bool isComputeFaster(const gl::Device& device) {
  const gl::Canvas canvas(device);
  const gl::FullscreenProgram fragment =
      gl::buildInternalProgram(device, DiskCache(), kBenchmarkShader, {Stage::Fragment});
  const gl::FullscreenProgram compute =
      gl::buildInternalProgram(device, DiskCache(), kBenchmarkShader, {Stage::Compute});
  for (int side = 64;; side *= 2) {
    const Duration fragmentTime = timeToPaint(canvas, fragment, side);
    if (fragmentTime < kMinMeasuredTime && side < kMaxBenchmarkSize) continue;
    return timeToPaint(canvas, compute, side) * kMinComputeSpeedup < fragmentTime;
  }
}

constexpr Size kProbeSize = {320, 180};
constexpr int kInvisibleLevels = 3;
constexpr double kMaxDifferingFraction = 0.005;

bool drawSameFrames(Renderer& first, Renderer& second) {
  FrameInput input;
  for (const double seconds : {0.0, 0.6, 1.7, 3.1, 5.9, 11.3, 23.7, 47.1}) {
    input.seconds = seconds;
    const auto pixelsOf = [&](Renderer& renderer) {
      renderer.draw(input);
      return renderer.canvas().readBytes(renderer.image());
    };
    if (shareOfVisibleDifferences(pixelsOf(first), pixelsOf(second)) > kMaxDifferingFraction) return false;
    ++input.frame;
  }
  return true;
}

}  // namespace

Stage chooseStage(Backend backend, const gl::Device& device, const DiskCache& cache) {
  if (backend == Backend::Fragment || !device.glsl.hasCompute) return Stage::Fragment;
  if (backend == Backend::Compute) return Stage::Compute;
  if (device.isSoftware) return Stage::Fragment;  // Both stages run on the same cores.
  const auto findWinner = [&] { return isComputeFaster(device) ? "compute" : "fragment"; };
  return cache.findOrMake("backend " + device.identity, findWinner) == "compute" ? Stage::Compute
                                                                                 : Stage::Fragment;
}

std::string probeCacheKey(const gl::Device& device, const Shader& shader,
                          std::span<const TranslatedPass> passes) {
  std::string key = device.identity;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const Pass& pass = shader.passes[i];
    key += nameOf(pass) + stageSource(passes[i], device.glsl, {Stage::Compute}).text;
    key += fmt::format("{} {}\n", static_cast<int>(pass.target.format), fmt::join(passes[i].tables, " "));
    for (const Channel& channel : std::span(pass.channels).first(channelCountOf(pass))) {
      key += fmt::format("{} {} {} {} {}\n", static_cast<int>(channel.kind), channel.buffer,
                         static_cast<int>(channel.sampler.filter), static_cast<int>(channel.sampler.wrap),
                         channel.media.path);
    }
  }
  return key;
}

bool computeMatchesFragment(const gl::Device& device, const Shader& shader, CompileOptions options) {
  options.probesCompute = false;
  const auto rendererFor = [&](Stage stage) {
    options.stage = stage;
    return Renderer(compileShader(device, shader, options), kProbeSize);
  };
  try {
    std::vector<TranslatedPass> passes;
    passes.reserve(shader.passes.size());
    for (const Pass& pass : shader.passes) passes.push_back(translate(shader, pass, options.cache));
    const std::string key =
        fmt::format("probe {} {}", options.keepAlpha, probeCacheKey(device, shader, passes));
    const auto probe = [&] {
      Renderer fragment = rendererFor(Stage::Fragment);
      Renderer compute = rendererFor(Stage::Compute);
      return drawSameFrames(fragment, compute) ? "same" : "different";
    };
    return options.cache.findOrMake(key, probe) == "same";
  } catch (const ShaderError&) {
    return false;  // The caller compiles the shader too, and reports all its errors.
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
