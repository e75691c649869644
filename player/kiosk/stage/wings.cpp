#include "player/kiosk/stage/wings.h"

#include <fmt/core.h>

#include "compat/base/text.h"
#include "compat/import/snippet.h"
#include "generated/standby_shader.h"
#include "player/kiosk/limits.h"
#include "player/kiosk/programme/stamp.h"
#include "player/kiosk/stage/heap.h"
#include "runtime/sound/sound_pass.h"

namespace mainimage::kiosk {
namespace {

constexpr std::size_t kMostStampedFiles = 32;
constexpr std::size_t kLongestCredit = 120;
constexpr double kRehearsalShare = 0.1;  // Of a frame: after that, no further trial begins.

std::string reasonFor(const std::exception_ptr& failure) {
  const Diagnostic first = diagnosticsOf(failure).front();
  const Location& at = first.location;
  return printable(
      at.line == 0 ? first.message : fmt::format("{} line {}: {}", at.file, at.line, first.message),
      kLongestReason);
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
  const Moment start = std::chrono::steady_clock::now();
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
    return timeTrialFrame(renderer, frame) > Rehearsal::kSlowestFrameSeconds;
  };
  if (isSlow(0) && isSlow(1)) refuseAsTooSlow();
}

/// One that does not fit is no reason to leave the shader out.
UniformValues settableUniforms(const CompiledShader& shader, const Cue& cue) {
  UniformValues uniforms;
  for (const auto& uniform : cue.uniforms) {
    try {
      shader.checkSettable({uniform});
      uniforms.insert(uniform);
    } catch (const InputError& error) {
      remark(cue.file + ": " + error.diagnostics().front().message);
    }
  }
  return uniforms;
}

}  // namespace

void remark(const std::string& text) {
  std::fputs((printable(text) + "\n").c_str(), stderr);
}

Wings::Wings(Window& window, LoadingOptions options, int socket)
    : device_(window.device()),
      options_(std::move(options)),
      socket_(socket),
      studios_{Studio(window), Studio(window)},
      standbyStudio_(window) {}

void Wings::prepare(const order::Prepare& order) {
  cue_ = order.cue;
  {
    const Studio::Visit visit(freeStudio());
    entrant_ = {.live = options_.live, .cost = order.cost};
  }
  if (!cue_.audio.empty()) entrant_.live.choices.audio = cue_.audio;
  std::promise<Load> promise;
  load_ = promise.get_future();
  loader_ = std::jthread([this, promise = std::move(promise), &studio = freeStudio(), cue = cue_,
                          choices = entrant_.live.choices, isNew = order.cost <= 0]() mutable {
    promise.set_value(load(studio, cue, choices, isNew));
    wakeEventLoop();
  });
}

Load Wings::load(const Studio& studio, const Cue& cue, const LiveChoices& choices, bool isNew) const {
  const auto open = [&] {
    Collection collection = options_.open(cue.file);
    sendMessage(socket_, report::Counted{collection.entries.size()});
    return collection;
  };
  const auto reportFiles = [this](const std::vector<std::filesystem::path>& files) {
    report::Imported imported;
    for (const std::filesystem::path& file : files) {
      if (imported.files.size() < kMostStampedFiles) imported.files[file] = stampOf(file);
    }
    sendMessage(socket_, imported);
  };
  studio.context().enter();
  Load load = loadSelection({.open = open, .number = cue.number, .onImported = reportFiles}, device_,
                            options_.compiling, choices);
  load.selection = {};
  try {
    if (load.shader && isNew) checkSmallestFrame(load.shader);
    std::array<Stereo, 1> warmUp;
    if (load.shader && load.shader->soundPass()) SoundPass(load.shader).render(0, warmUp, {});
  } catch (const Error&) {
    load = {.failure = std::current_exception()};
  }
  studio.context().leave();
  trimHeap();
  return load;
}

bool Wings::advance(const Conditions& conditions) {
  try {
    if (trial_) rehearse(conditions);
    if (load_.valid() && load_.wait_for(Duration()) == std::future_status::ready)
      receive(load_.get(), conditions);
    return true;
  } catch (const Error&) {
    trial_.reset();
    sendMessage(socket_, report::Failed{reasonFor(std::current_exception())});
    return false;
  }
}

void Wings::receive(const Load& load, const Conditions& conditions) {
  if (!load.shader) throw Error(diagnosticsOf(load.failure));
  entrant_.shader = load.shader;
  entrant_.uniforms = settableUniforms(*load.shader, cue_);
  ShaderInfo info = load.shader->shader.info;
  if (const std::filesystem::path file = cue_.file; info.title == file.filename()) info.title = file.stem();
  entrant_.credit = {printable(cue_.title.empty() ? info.title : cue_.title, kLongestCredit),
                     printable(cue_.author.empty() ? info.author : cue_.author, kLongestCredit)};
  for (const Diagnostic& warning : load.shader->warnings) remark(cue_.file + ": " + warning.message);
  if (entrant_.cost > 0) {
    sendMessage(socket_, entrant_.credit);
    return;
  }
  const Studio::Visit visit(freeStudio());
  trial_ = {new Trial{Rehearsal(conditions.goal), Renderer(load.shader, {1, 1})}, {&freeStudio()}};
}

void Wings::rehearse(const Conditions& conditions) {
  Rehearsal& rehearsal = trial_->rehearsal;
  const Moment until =
      std::chrono::steady_clock::now() + fromSeconds(kRehearsalShare * conditions.goal.seconds);
  while (!rehearsal.fullSeconds() && std::chrono::steady_clock::now() < until) {
    const Studio::Visit visit(freeStudio());
    const Size size = trialSize(conditions.screen, rehearsal.scale());
    // Resizing also makes the passes that never change run, which Cube A's is too large for.
    if (size != trial_->renderer.size() || !entrant_.shader->uses(ChannelKind::CubeBuffer))
      trial_->renderer.resize(size);
    rehearsal.observe(timeTrialFrame(trial_->renderer, trial_->frame++, entrant_.uniforms));
  }
  if (rehearsal.isTooSlow()) refuseAsTooSlow();
  if (!rehearsal.fullSeconds()) return;
  entrant_.cost = *rehearsal.fullSeconds() / megapixelsOf(conditions.screen);
  trial_.reset();
  sendMessage(socket_, entrant_.credit);
}

Resident<Act> Wings::take(const Conditions& conditions) {
  Studio& studio = freeStudio();
  ++takenCount_;
  const Studio::Visit visit(studio);
  return {new Act(std::exchange(entrant_, {}), conditions), {&studio}};
}

Resident<Act> Wings::standby(const Conditions& conditions) {
  const Studio::Visit visit(standbyStudio_);
  CompileOptions options = options_.compiling;
  options.stage = Stage::Fragment;
  // It begins at the lowest scale, which nobody can see in so soft a picture.
  Entrant entrant{.shader = compileShader(device_, importSnippet(kStandbyShader, {"Standby"}), options),
                  .cost = 1000 * conditions.goal.seconds / megapixelsOf(conditions.screen)};
  return {new Act(std::move(entrant), conditions), {&standbyStudio_}};
}

}  // namespace mainimage::kiosk
