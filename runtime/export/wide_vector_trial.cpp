#include "runtime/export/wide_vector_trial.h"

#include <algorithm>
#include <array>
#include <future>
#include <numeric>

#include "compat/os/cpu.h"
#include "compat/os/isolation.h"
#include "runtime/export/timing.h"
#include "runtime/gl/canvas.h"

namespace mainimage {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WideVectorSupport, isFaster, filtersBytesAlike, storesHalfFloatsAlike)

namespace {

constexpr double kMinWideSpeedup = 1.2;
constexpr Size kTestShaderSize = {128, 64};
// The driver reserves address space for two threads on each core.
constexpr ResourceLimits kTrialLimits = {std::chrono::seconds(20), std::size_t{64} << 30};

// The target holds half floats, so each channel carries low bits. Red tests arithmetic and derivatives, green
// the filtering of bytes, and blue the half floats that are denormal.
constexpr const char* kTestShader = R"(uniform sampler2D mi_bytes;
float mi_lowBits(float value) { return float(floatBitsToUint(value) & 2047u); }
vec4 mi_shade(vec4 fragCoord) {
  vec3 p = fragCoord.xyz * .01;
  for (int i = 0; i < 100 + int(fragCoord.z); ++i) p = abs(p) / (length(p) + .1) - .7 + .1 * sin(p.x);
  if (p.y > .4) discard;
  return vec4(mi_lowBits(p.x + dFdx(p.y) + dFdy(p.z)), 255. * texture(mi_bytes, fragCoord.xy * .013).r,
              fragCoord.x * 1e-7, 1);
}
)";

/// Returns the CPU time of a draw, and the pixels.
std::pair<double, std::vector<float>> drawTestShader(const gl::Device& device) {
  gl::Canvas canvas(device);
  const gl::Texture bytes({.size = {8, 8}});
  std::array<std::uint8_t, 256> texels{};
  std::iota(texels.begin(), texels.end(), 0);
  bytes.upload(texels.data());
  const gl::Texture target({kTestShaderSize, PixelFormat::Rgba16F});
  canvas.clear(target);
  const gl::FullscreenProgram program =
      gl::buildInternalProgram(device, DiskCache(), kTestShader, {.format = PixelFormat::Rgba16F});
  canvas.bind(0, bytes, {Filter::Linear});
  program.use();
  std::array<double, 5> times{};
  for (double& time : times) {
    const double start = cpuTimeAfterDrawing();
    canvas.paint(program, target);
    time = cpuTimeAfterDrawing() - start;
  }
  std::ranges::sort(times);
  return {times[times.size() / 2], canvas.readFloats(target)};
}

WideVectorSupport tryWideVectors(const gl::Device& device) {
  auto worker = std::async(std::launch::async, [] { return runIsolated(kWideVectorTask, {}, kTrialLimits); });
  const auto plain = drawTestShader(device);
  const Json reply = worker.get().value_or(Json());
  if (reply.is_null()) return {};
  const auto wide = reply.get<std::pair<double, std::vector<float>>>();
  std::array<bool, gl::kReadbackChannels> differs{};
  for (std::size_t i = 0; i < plain.second.size(); ++i)
    differs[i % differs.size()] |= plain.second[i] != wide.second.at(i);
  return {wide.first * kMinWideSpeedup < plain.first && !differs[0], !differs[1], !differs[2]};
}

}  // namespace

WideVectorSupport findWideVectorSupport(const gl::Device& device, const DiskCache& cache) {
  if (!hasAvx512()) return {};
  const auto tryOnce = [&] { return Json(tryWideVectors(device)).dump(); };
  return Json::parse(cache.findOrMake("wide vectors " + device.identity, tryOnce)).get<WideVectorSupport>();
}

Json wideVectorTask(const Json& /*input*/) {
  gl::HeadlessContext context({.api = gl::ApiChoice::Core, .gpu = "llvmpipe"});
  return context.setVectorWidth(gl::VectorWidth::Wide) ? Json(drawTestShader(context.device())) : Json();
}

}  // namespace mainimage
