#include "player/kiosk/renderer/preloader.h"

#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/os/system.h"
#include "generated/standby_shader.h"
#include "player/kiosk/limits.h"
#include "player/kiosk/playlist/file_stamp.h"
#include "runtime/render/sound_pass.h"

namespace mainimage::kiosk {
namespace {

constexpr std::size_t kMaxStampedFiles = 32;
constexpr std::size_t kMaxCredit = 120;
constexpr double kRehearsalShare = 0.1;  // Of a frame: after that, no further trial begins.

std::string reasonFor(const std::exception_ptr& failure) {
  const Diagnostic first = diagnosticsOf(failure).front();
  const Location& at = first.location;
  return printable(
      at.line == 0 ? first.message : fmt::format("{} line {}: {}", at.file, at.line, first.message),
      kMaxReasonLength);
}

/// Odd, like the warm-up's: llvmpipe compiles again for textures whose sides are powers of two.
Size trialSize(Size screen, double scale) {
  const Size size = scaledSize(screen, scale);
  return {std::max(size.width, 2) | 1, std::max(size.height, 2) | 1};
}

double timeTrialFrame(Renderer& renderer, std::int64_t frame, const UniformValues& uniforms = {}) {
  FrameInput input = warmUpInputOf(renderer.shader());
  input.frame = frame;
  input.seconds += static_cast<double>(frame) * input.secondsSinceLastFrame;
  input.uniforms = uniforms;
  const TimePoint start = std::chrono::steady_clock::now();
  renderer.draw(input);
  glFinish();
  return toSeconds(std::chrono::steady_clock::now() - start);
}

[[noreturn]] void refuseAsTooSlow() {
  throw ShaderError("too-slow", "a frame would take over a second on this machine, even at the lowest scale");
}

/// Cube A is as large at any scale, so the thread with the heartbeat must not be the first to time it.
void checkSmallestFrame(const std::shared_ptr<const CompiledShader>& shader) {
  Renderer renderer(shader, trialSize({}, 1));
  const auto isSlow = [&](int frame) {
    return timeTrialFrame(renderer, frame) > CostEstimator::kSlowestFrameSeconds;
  };
  if (isSlow(0) && isSlow(1)) refuseAsTooSlow();
}

/// One that does not fit is no reason to leave the shader out.
UniformValues settableUniforms(const CompiledShader& shader, const ShaderSpec& spec) {
  UniformValues uniforms;
  for (const auto& uniform : spec.uniforms) {
    try {
      shader.checkSettable({uniform});
      uniforms.insert(uniform);
    } catch (const InputError& error) {
      remark(spec.file + ": " + error.diagnostics().front().message);
    }
  }
  return uniforms;
}

}  // namespace

void remark(const std::string& text) {
  std::fputs((printable(text) + "\n").c_str(), stderr);
}

Preloader::Preloader(Window& window, LoadingOptions options, int socket)
    : device_(window.device()),
      options_(std::move(options)),
      socket_(socket),
      studios_{ShaderContext(window), ShaderContext(window)},
      standbyStudio_(window) {}

void Preloader::prepare(const command::Preload& command) {
  spec_ = command.spec;
  {
    const ShaderContext::ScopedMakeCurrent visit(freeStudio());
    preloaded_ = {.live = options_.live, .cost = command.cost};
  }
  if (!spec_.audio.empty()) preloaded_.live.choices.audio = spec_.audio;
  std::promise<LoadResult> promise;
  load_ = promise.get_future();
  loader_ = std::jthread([this, promise = std::move(promise), &studio = freeStudio(), spec = spec_,
                          choices = preloaded_.live.choices, isNew = command.cost <= 0]() mutable {
    promise.set_value(load(studio, spec, choices, isNew));
    wakeEventLoop();
  });
}

LoadResult Preloader::load(const ShaderContext& studio, const ShaderSpec& spec, const LiveOverrides& choices,
                           bool isNew) const {
  const auto open = [&] {
    Collection collection = options_.open(spec.file);
    sendMessage(socket_, report::ShaderCount{collection.entries.size()});
    return collection;
  };
  const auto reportFiles = [this](const std::vector<std::filesystem::path>& files) {
    report::FilesRead imported;
    for (const std::filesystem::path& file : files) {
      if (imported.files.size() < kMaxStampedFiles) imported.files[file] = fileStamp(file);
    }
    sendMessage(socket_, imported);
  };
  studio.context().enter();
  LoadResult load = loadSelection({.open = open, .number = spec.number, .onImported = reportFiles}, device_,
                                  options_.compiling, choices);
  load.selection = {};
  try {
    if (load.shader && isNew) checkSmallestFrame(load.shader);
    std::array<StereoSample, 1> warmUp;
    if (load.shader && load.shader->soundPass()) SoundPass(load.shader).render(0, warmUp, {});
  } catch (const Error&) {
    load = {.failure = std::current_exception()};
  }
  studio.context().leave();
  trimHeap();
  return load;
}

bool Preloader::advance(const RenderSettings& settings) {
  try {
    if (trial_) rehearse(settings);
    if (load_.valid() && load_.wait_for(Duration()) == std::future_status::ready)
      receive(load_.get(), settings);
    return true;
  } catch (const Error&) {
    trial_.reset();
    sendMessage(socket_, report::Failed{reasonFor(std::current_exception())});
    return false;
  }
}

void Preloader::receive(const LoadResult& load, const RenderSettings& settings) {
  if (!load.shader) throw Error(diagnosticsOf(load.failure));
  preloaded_.shader = load.shader;
  preloaded_.uniforms = settableUniforms(*load.shader, spec_);
  ShaderInfo info = load.shader->shader.info;
  if (const std::filesystem::path file = spec_.file; info.title == file.filename()) info.title = file.stem();
  preloaded_.credit = {printable(spec_.title.empty() ? info.title : spec_.title, kMaxCredit),
                       printable(spec_.author.empty() ? info.author : spec_.author, kMaxCredit)};
  for (const Diagnostic& warning : load.shader->warnings) remark(spec_.file + ": " + warning.message);
  if (preloaded_.cost > 0) {
    sendMessage(socket_, preloaded_.credit);
    return;
  }
  const ShaderContext::ScopedMakeCurrent visit(freeStudio());
  trial_ = {new Trial{CostEstimator(settings.goal), Renderer(load.shader, {1, 1})}, {&freeStudio()}};
}

void Preloader::rehearse(const RenderSettings& settings) {
  CostEstimator& estimator = trial_->estimator;
  const TimePoint until =
      std::chrono::steady_clock::now() + fromSeconds(kRehearsalShare * settings.goal.seconds);
  while (!estimator.fullSeconds() && std::chrono::steady_clock::now() < until) {
    const ShaderContext::ScopedMakeCurrent visit(freeStudio());
    const Size size = trialSize(settings.screen, estimator.scale());
    // Resizing also makes the passes that never change run, which Cube A's is too large for.
    if (size != trial_->renderer.size() || !preloaded_.shader->uses(ChannelKind::CubeBuffer))
      trial_->renderer.resize(size);
    estimator.observe(timeTrialFrame(trial_->renderer, trial_->frame++, preloaded_.uniforms));
  }
  if (estimator.isTooSlow()) refuseAsTooSlow();
  if (!estimator.fullSeconds()) return;
  preloaded_.cost = *estimator.fullSeconds() / megapixelsOf(settings.screen);
  trial_.reset();
  sendMessage(socket_, preloaded_.credit);
}

Resident<ActiveShader> Preloader::take(const RenderSettings& settings) {
  ShaderContext& studio = freeStudio();
  ++takenCount_;
  const ShaderContext::ScopedMakeCurrent visit(studio);
  return {new ActiveShader(std::exchange(preloaded_, {}), settings), {&studio}};
}

Resident<ActiveShader> Preloader::standby(const RenderSettings& settings) {
  const ShaderContext::ScopedMakeCurrent visit(standbyStudio_);
  CompileOptions options = options_.compiling;
  options.stage = Stage::Fragment;
  // It begins at the lowest scale, which nobody can see in so soft a picture.
  PreloadedShader preloaded{
      .shader = compileShader(device_, importSnippet(kStandbyShader, {"Standby"}), options),
      .cost = 1000 * settings.goal.seconds / megapixelsOf(settings.screen)};
  return {new ActiveShader(std::move(preloaded), settings), {&standbyStudio_}};
}

}  // namespace mainimage::kiosk
