#include "runtime/render/backend_choice.h"

#include <algorithm>
#include <chrono>

#include "runtime/gl/canvas.h"

namespace mainimage {
namespace {

using Duration = std::chrono::duration<double>;

// So wide a margin that noise cannot make the machines of one job choose differently.
constexpr double kGainWorthTaking = 3;
constexpr Duration kLongEnough = std::chrono::milliseconds(2);
constexpr int kLargestProbe = 2048;

constexpr const char* kProbe = R"(vec4 mi_shade(vec4 fragCoord) {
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
      gl::buildInternalProgram(device, DiskCache(), kProbe, {Stage::Fragment});
  const gl::FullscreenProgram compute =
      gl::buildInternalProgram(device, DiskCache(), kProbe, {Stage::Compute});
  for (int side = 64;; side *= 2) {
    const Duration fragmentTime = timeToPaint(canvas, fragment, side);
    if (fragmentTime < kLongEnough && side < kLargestProbe) continue;
    return timeToPaint(canvas, compute, side) * kGainWorthTaking < fragmentTime;
  }
}

}  // namespace

Stage chooseStage(Backend backend, const gl::Device& device, const DiskCache& cache) {
  if (backend == Backend::Fragment || !device.glsl.hasCompute) return Stage::Fragment;
  if (backend == Backend::Compute) return Stage::Compute;
  const std::string key = "backend " + device.identity;
  std::optional<std::string> winner = cache.find(key);
  if (!winner) {
    winner = isComputeFaster(device) ? "compute" : "fragment";
    cache.store(key, *winner);
  }
  return winner == "compute" ? Stage::Compute : Stage::Fragment;
}

}  // namespace mainimage
