#include "runtime/export/llvmpipe_tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/os/files.h"
#include "generated/translator_digest.h"
#include "runtime/export/timing.h"
#include "runtime/export/wide_vector_trial.h"
#include "runtime/render/backend_choice.h"
#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

// Seconds are of CPU time, and are estimated from the code.
constexpr double kSecondsPerOperation = 35e-12;
/// Restarting the driver, and compiling for wide vectors, can cost more than a shorter job would gain.
constexpr double kMinTunedSeconds = 0.5;
constexpr double kMinTunedSecondsOfStill = 2;
/// Storing a pixel to an image is slow, so wide vectors lose in a shader with fewer operations.
constexpr double kMinOperationsForWide = 800;

constexpr double kTrialCompileSeconds = 3;
constexpr double kMaxTrialShare = 0.05;
constexpr double kTrialFrameSeconds = 0.02;
constexpr double kMinTrialPixels = 128 * 72;
/// These are added to the job's start. The first frame is not timed, since the driver compiles during it.
constexpr std::array kTrialTimes = {0.0, 0.6, 1.7, 5.9, 23.7};
constexpr double kMinTrialSpeedup = 1.04;
/// A target of floats would do too, but storing those would distort the timing.
constexpr const char* kShowLowBits =
    "vec4 mi_shade(vec4 fragCoord) { return vec4(floatBitsToUint(mi_exact(fragCoord)) % 251u) / 255.; }\n";

/// One way of drawing a shader.
struct Variant {
  bool isWide = false;
  bool optimizes = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, isWide, optimizes)
constexpr int kTimedVariants = 3;

struct CostEstimate {
  double jobSeconds = 0;
  double frameSeconds = 0;
  double operationsPerPixel = 0;  // This is the mean over all passes.
};

CostEstimate estimateCost(const Shader& shader, const std::vector<TranslatedPass>& passes, const Job& job,
                          std::int64_t writtenFrames) {
  constexpr double kCubePixels = 6 << 20;
  std::vector<PassUsage> uses(passes.size(), {.sampledChannels = std::bitset<kMaxChannels>().set()});
  CostEstimate cost;
  double allPixels = 0;
  for (const Step& step : planPasses(shader, uses).steps) {
    const double pixels =
        step.target == kCubeTarget ? kCubePixels : static_cast<double>(job.drawnSize().area());
    const double seconds = pixels * passes[step.pass].operations * kSecondsPerOperation;
    const std::int64_t draws =
        step.hasFeedback ? job.input.prerollFrames() + job.frameCount : writtenFrames * job.blurSamples;
    cost.jobSeconds += seconds * static_cast<double>(draws);
    cost.frameSeconds += seconds;
    allPixels += pixels;
  }
  cost.operationsPerPixel = cost.frameSeconds / kSecondsPerOperation / allPixels;
  return cost;
}

bool holdsBytes(const Shader& shader, const Channel& channel) {
  if (!targetOf(channel)) return channel.kind != ChannelKind::Unbound;
  return std::ranges::any_of(shader.passes, [&](const Pass& pass) {
    return targetOf(pass) == targetOf(channel) && pass.target.format == PixelFormat::Rgba8;
  });
}

bool drawsAlikeWhenWide(const Shader& shader, const std::vector<TranslatedPass>& passes,
                        const WideVectorSupport& support) {
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const Pass& pass = shader.passes[i];
    const bool storesHalfFloats =
        pass.kind == PassKind::Cubemap || pass.target.format == PixelFormat::Rgba16F;
    if (storesHalfFloats && !support.storesHalfFloatsAlike) return false;
    const auto hasSrgbMipmaps = [](const Channel& channel) {
      return channel.sampler.filter == Filter::Mipmap && channel.sampler.isSrgb;
    };
    if (std::ranges::any_of(pass.channels, hasSrgbMipmaps)) return false;  // See MipmapPainter.
    for (const std::string& name : passes[i].usedSamplers) {
      const auto binding = shader.uniforms.find(name);
      const Channel& channel = pass.channels[binding == shader.uniforms.end() ? 0 : binding->second.channel];
      if (channel.sampler.filter != Filter::Nearest && holdsBytes(shader, channel) &&
          !support.filtersBytesAlike)
        return false;
    }
  }
  return true;
}

/// A derivative is undefined where neighbouring pixels take different branches, and its value there depends
/// on the width. Only drawing shows whether a shader has such pixels.
bool takesDerivatives(const Shader& shader, const std::vector<TranslatedPass>& passes) {
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (passes[i].needs.derivatives || (passes[i].needs.implicitMipLevel && readsMipmaps(shader.passes[i])))
      return true;
  }
  return false;
}

struct TrialResult {
  double milliseconds = 0;           // It is 0 if the shader never changes.
  std::vector<std::size_t> digests;  // There is one for each target in each frame.
};

class Tuner {
 public:
  Tuner(gl::HeadlessContext& context, const Shader& shader, const CompileOptions& options, const Job& job)
      : context_(context), shader_(shader), options_(options), job_(job) {}

  Variant choose(std::int64_t writtenFrames, TuningEffort effort) {
    for (const Pass& pass : shader_.passes) passes_.push_back(translateAs({}, pass));
    const CostEstimate cost = estimateCost(shader_, passes_, job_, writtenFrames);
    const bool isFull = effort == TuningEffort::Full;
    if (!isFull && cost.jobSeconds < (job_.frameCount > 1 ? kMinTunedSeconds : kMinTunedSecondsOfStill))
      return {};
    if (!canRedrawAfterLoopCut()) return {};

    const bool mayWiden = canBeWide();
    const std::string key = fmt::format("tuning {} {} {}", kTranslatorDigest, mayWiden,
                                        probeCacheKey(context_.device(), shader_, passes_));
    if (const std::optional<std::string> answer = options_.cache.find(key))
      return Json::parse(*answer).get<Variant>();

    const Variant guess = {.isWide = mayWiden && cost.operationsPerPixel >= kMinOperationsForWide &&
                                     !takesDerivatives(shader_, passes_)};
    const Size whole = job_.drawnSize();
    const double share = std::min(1.0, std::max(kTrialFrameSeconds / cost.frameSeconds,
                                                kMinTrialPixels / static_cast<double>(whole.area())));
    const double trialSeconds =
        kTrialCompileSeconds + kTimedVariants * kTrialTimes.size() * share * cost.frameSeconds;
    if (!isFull && trialSeconds > kMaxTrialShare * cost.jobSeconds) return guess;
    const auto shrink = [&](int side) { return static_cast<int>(std::ceil(side * std::sqrt(share))); };
    const Variant fastest =
        findFastest({shrink(whole.width), shrink(whole.height)}, mayWiden).value_or(guess);
    options_.cache.store(key, Json(fastest).dump());
    return fastest;
  }

  CompileOptions apply(Variant variant) {
    context_.setVectorWidth(variant.isWide ? gl::VectorWidth::Wide : gl::VectorWidth::Default);
    CompileOptions options = options_;
    options.optimizes = variant.optimizes;
    options.isTuned = variant.isWide || variant.optimizes;
    return options;
  }

 private:
  [[nodiscard]] TranslatedPass translateAs(Variant variant, const Pass& pass) const {
    return translate(
        shader_, pass, options_.cache, options_.loopCheck,
        {.isForLlvmpipe = true, .movesTables = options_.movesTables, .removesWork = variant.optimizes});
  }

  /// Only whole frames are drawn again after a TunedLoopCut, and not tiles, a loop's search or audio.
  [[nodiscard]] bool canRedrawAfterLoopCut() const {
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      if (passes_[i].checksLoops() && (options_.allowsTiles || shader_.passes[i].kind == PassKind::Sound))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool canBeWide() const {
    if (context_.isWidthPinned() || !environmentValue("GALLIUM_OVERRIDE_CPU_CAPS").empty()) return false;
    if (context_.device().glsl.api != GlApi::Core) return false;  // See MipmapPainter.
    if (job_.isResizedInReplay()) return false;                   // Stretching a frame needs a colour output.
    const WideVectorSupport support = findWideVectorSupport(context_.device(), options_.cache);
    return support.isFaster && drawsAlikeWhenWide(shader_, passes_, support);
  }

  /// Returns nothing for a shader that never changes, since only its first frame takes time.
  std::optional<Variant> findFastest(Size size, bool mayWiden) {
    Variant fastest;
    TrialResult best = drawTrial(compile(fastest), size);
    if (best.milliseconds == 0) return std::nullopt;
    const auto consider = [&](Variant variant) {
      const auto bodyOf = [&](const Pass& pass) { return translateAs(variant, pass).body; };
      if (variant.optimizes && std::ranges::equal(shader_.passes, passes_, {}, bodyOf, &TranslatedPass::body))
        return;
      TrialResult result = drawTrial(compile(variant), size);
      if (result.digests != best.digests || result.milliseconds * kMinTrialSpeedup > best.milliseconds)
        return;
      fastest = variant;
      best = std::move(result);
    };
    if (mayWiden) consider({.isWide = true});
    consider({.isWide = fastest.isWide, .optimizes = true});
    return fastest;
  }

  std::shared_ptr<const CompiledShader> compile(Variant variant) {
    CompileOptions options = apply(variant);
    // The result is remembered for every kind of output, so the trial must notice any change of the floats.
    options.keepAlpha = true;
    options.keepFloatImage = false;
    options.translator = [&](const Shader& /*shader*/, const Pass& pass) {
      TranslatedPass translated = translateAs(variant, pass);
      if (pass.kind == PassKind::Image) wrapShade(translated, "mi_exact", kShowLowBits);
      return translated;
    };
    return compileShader(context_.device(), shader_, options);
  }

  [[nodiscard]] TrialResult drawTrial(const std::shared_ptr<const CompiledShader>& compiled,
                                      Size size) const {
    Renderer renderer(compiled, size);
    TrialResult result;
    FrameInput input = job_.input.at(0);
    input.frame = 0;
    for (const double seconds : kTrialTimes) {
      input.seconds = job_.input.startSeconds + seconds;
      // Many shaders run other code while the mouse is down.
      if (const Point at = {.6 * size.width, .4 * size.height}; seconds == kTrialTimes.back())
        input.mouse = {{at.x, at.y, at.x, at.y}, at, true};
      const double start = cpuTimeAfterDrawing();
      const bool hasDrawn = renderer.draw(input);
      if (input.frame++ > 0 && hasDrawn) result.milliseconds += cpuTimeAfterDrawing() - start;
      for (const Step& step : compiled->plan.steps) {
        const std::vector<float> values = renderer.canvas().readFloats(renderer.contentsOf(step.target));
        result.digests.push_back(std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}));
      }
    }
    return result;
  }

  gl::HeadlessContext& context_;
  const Shader& shader_;
  const CompileOptions& options_;
  const Job& job_;
  std::vector<TranslatedPass> passes_;
};

}  // namespace

CompileOptions tuneForLlvmpipe(gl::HeadlessContext& context, const Shader& shader,
                               const CompileOptions& options, const Job& job, std::int64_t writtenFrames,
                               TuningEffort effort) {
  if (!context.device().isSoftware) return options;
  Tuner tuner(context, shader, options, job);
  CompileOptions plain = tuner.apply({});  // The previous shader of a batch may have had wide vectors.
  // A script blends, which needs colour outputs.
  if (shader.script || writtenFrames == 0 || effort == TuningEffort::None) return plain;
  try {
    return tuner.apply(tuner.choose(writtenFrames, effort));
  } catch (const ShaderError&) {
    return tuner.apply({});  // The caller compiles the shader too, and reports all its errors.
  }
}

}  // namespace mainimage
