#include "player/kiosk/renderer/preloader.h"

#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/formats/common/collection.h"
#include "compat/os/system.h"
#include "generated/standby_shader.h"
#include "player/kiosk/limits.h"
#include "runtime/inspect/unfed_inputs.h"
#include "runtime/render/sound_pass.h"

namespace mainimage::kiosk {
namespace {

constexpr double kMeasuringShare = 0.1;  // Test frames may start within this fraction of the frame budget.

/// The width and height are odd, because llvmpipe recompiles a shader for power-of-two textures.
Size testFrameSize(Size screen, double scale) {
  const Size size = scaledSize(screen, scale);
  return {std::max(size.width, 2) | 1, std::max(size.height, 2) | 1};
}

double timeTestFrame(Renderer& renderer, std::int64_t frame, const UniformValues& uniforms = {}) {
  FrameInput input = warmUpInputOf(renderer.shader());
  input.frame = frame;
  input.seconds += static_cast<double>(frame) * input.secondsSinceLastFrame;
  input.uniforms = uniforms;
  const TimePoint start = std::chrono::steady_clock::now();
  renderer.draw(input);
  glFinish();
  if (const auto overrun = renderer.takeLoopOverrun();
      overrun && overrun->diagnostic.severity == Severity::Error)
    throw ShaderError({overrun->diagnostic});
  return toSeconds(std::chrono::steady_clock::now() - start);
}

[[noreturn]] void throwTooSlow() {
  throw ShaderError("too-slow",
                    "A frame would take over a second on this machine, even at the lowest scale.");
}

/// Cube A has the same size at any scale. If it is slow, timing it on the main thread would look like a hang.
void checkSmallestFrame(const std::shared_ptr<const CompiledShader>& shader) {
  Renderer renderer(shader, testFrameSize({}, 1));
  const auto isSlow = [&](int frame) {
    return timeTestFrame(renderer, frame) > CostEstimator::kMaxFrameSeconds;
  };
  if (isSlow(0) && isSlow(1)) throwTooSlow();
}

/// Returns the playlist's uniforms that the shader accepts. The others only cause a warning.
UniformValues settableUniforms(const CompiledShader& shader, const ShaderSpec& spec) {
  UniformValues uniforms;
  for (const auto& uniform : spec.uniforms) {
    try {
      shader.checkSettable({uniform});
      uniforms.insert(uniform);
    } catch (const InputError& error) {
      logWarning(spec.file + ": " + error.diagnostics().front().message);
    }
  }
  return uniforms;
}

}  // namespace

std::string reasonOf(const std::exception_ptr& failure) {
  const Diagnostic first = diagnosticsOf(failure).front();
  const Location& at = first.location;
  return printable(
      at.line == 0 ? first.message : fmt::format("{} line {}: {}", at.file, at.line, first.message),
      kMaxReasonLength);
}

void checkContext(const Window& window) {
  if (window.hasLostContext()) throw SystemError("lost-context", "The GPU was reset.");
}

void logWarning(const std::string& text) {
  std::fputs((printable(text) + "\n").c_str(), stderr);
}

Preloader::Preloader(Window& window, LoadingOptions options)
    : window_(window),
      options_(std::move(options)),

      first_{window.shareContext()},
      second_{window.shareContext()},
      standby_{window.shareContext()} {}

void Preloader::start(const command::Preload& command) {
  spec_ = command.spec;
  {
    const ScopedMakeCurrent scope(window_, *free_);  // This may destroy a shader that was never shown.
    preloaded_ = {.live = options_.live, .cost = command.cost};
  }
  if (!spec_.audio.empty()) preloaded_.live.choices.audio = spec_.audio;
  loader_.start(free_->gl,
                [this, command, overrides = preloaded_.live.choices] { return load(command, overrides); });
}

LoadResult Preloader::load(const command::Preload& command, const LiveOverrides& overrides) const {
  const auto open = [&] {
    Collection collection = options_.open(command.spec.file);
    sendReport(report::ShaderCount{collection.entries.size()});
    return collection;
  };
  const auto reportFiles = [](const std::vector<std::filesystem::path>& files) {
    report::FilesRead read;
    for (const std::filesystem::path& file : files) read.files.push_back(file.string());
    sendReport(read);
  };
  LoadResult result = loadSelection({.open = open, .number = command.spec.number, .onImported = reportFiles},
                                    window_.device(), options_.compiling, overrides);
  result.selection = {};
  try {
    if (result.shader && command.cost <= 0) checkSmallestFrame(result.shader);
    std::array<StereoSample, 1> warmUp;
    if (result.shader && result.shader->soundPass()) SoundPass(result.shader).render(0, warmUp, {});
  } catch (const Error&) {
    result = {.failure = std::current_exception()};
  }
  trimHeap();
  return result;
}

void Preloader::advance(const RenderSettings& settings) {
  const std::optional<LoadResult> result = loader_.poll();
  if (!result && !measurement_) return;
  const ScopedMakeCurrent scope(window_, *free_);
  try {
    result ? accept(*result, settings) : measure(settings);
    if (!measurement_) sendReport(report::Ready(preloaded_.credit));
  } catch (const Error&) {
    measurement_.reset();
    checkContext(window_);  // After a GPU reset every shader would fail, through no fault of its own.
    sendReport(report::LoadFailed{reasonOf(std::current_exception())});
  }
}

void Preloader::accept(const LoadResult& result, const RenderSettings& settings) {
  if (!result.shader) throw Error(diagnosticsOf(result.failure));
  preloaded_.shader = result.shader;
  preloaded_.uniforms = settableUniforms(*result.shader, spec_);
  const ShaderInfo& info = result.shader->shader.info;
  preloaded_.credit = captionFor(spec_, {info.title, info.author});
  Diagnostics warnings = result.shader->warnings;
  append(warnings, findUnfedInputs(*result.shader, preloaded_.uniforms));
  for (const Diagnostic& warning : warnings) logWarning(spec_.file + ": " + warning.message);
  if (preloaded_.cost <= 0)
    measurement_.emplace(Measurement{CostEstimator(settings.budget), Renderer(result.shader, {1, 1})});
}

void Preloader::measure(const RenderSettings& settings) {
  auto& [estimator, renderer, frame] = *measurement_;
  const TimePoint until =
      std::chrono::steady_clock::now() + fromSeconds(kMeasuringShare * settings.budget.seconds);
  while (!estimator.fullSeconds() && std::chrono::steady_clock::now() < until) {
    const Size size = testFrameSize(settings.screen, estimator.scale());
    // Resizing makes the constant passes run again, so that they are timed too. Cube A is too large for that.
    if (size != renderer.size() || !preloaded_.shader->uses(ChannelKind::CubeBuffer)) renderer.resize(size);
    estimator.observe(timeTestFrame(renderer, frame++, preloaded_.uniforms));
  }
  if (estimator.isTooSlow()) throwTooSlow();
  if (!estimator.fullSeconds()) return;
  preloaded_.cost = *estimator.fullSeconds() / megapixelsOf(settings.screen);
  measurement_.reset();
}

ShaderContext& Preloader::activate(const RenderSettings& settings) {
  const ScopedMakeCurrent scope(window_, *free_);
  free_->shader.emplace(std::exchange(preloaded_, {}), settings);
  return *std::exchange(free_, free_ == &first_ ? &second_ : &first_);
}

ShaderContext& Preloader::activateStandby(const RenderSettings& settings) {
  const ScopedMakeCurrent scope(window_, standby_);
  CompileOptions options = options_.compiling;
  options.stage = Stage::Fragment;
  // A huge cost makes the built-in shader start at the lowest scale. Its image is so smooth that the low
  // resolution does not show.
  PreloadedShader preloaded{
      .shader = compileShader(window_.device(), importSnippet(kStandbyShader, {"Standby"}), options),
      .cost = 1000 * settings.budget.seconds / megapixelsOf(settings.screen)};
  standby_.shader.emplace(std::move(preloaded), settings);
  return standby_;
}

}  // namespace mainimage::kiosk
