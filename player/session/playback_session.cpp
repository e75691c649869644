#include "player/session/playback_session.h"

#include "player/session/uniform_controls.h"

namespace mainimage {
namespace {

using namespace std::chrono_literals;

// An image that has stopped changing is checked again this often, to keep the clock running.
constexpr auto kStillPollInterval = 500ms;
constexpr auto kLivePollInterval = 4ms;
// Each step gets a frame of its own, but a held key must not run far ahead of a slow shader.
constexpr int kMaxPendingSteps = 4;
// A frame that needs longer than this to finish is cancelled when the user changes what it would show.
constexpr auto kMaxWaitForObsoleteFrame = 1s;
constexpr auto kMinTimeToEstimate = 100ms;

}  // namespace

PlaybackSession::PlaybackSession(std::shared_ptr<const CompiledShader> shader, LiveMedia& live, Size size,
                                 double startSeconds, UniformValues uniforms, std::optional<Slicing> slicing)
    : shader_(std::move(shader)),
      live_(live),
      slicing_(slicing),
      renderer_(std::in_place, shader_, size, slicing),
      clock_(startSeconds),
      input_{.uniforms = std::move(uniforms)},
      size_(size) {
  live_.play(shader_, false);
}

void PlaybackSession::preroll(const ScriptedInput& script) {
  preroll_ = script;
  prerollFrame_ = shader_->plan.hasFeedback() ? -script.prerollFrames() : 0;
  clock_.setNextFrameNumber(script.prerollFrames());
  frameStart_ = std::chrono::steady_clock::now();
}

double PlaybackSession::progress() const {
  if (!isPrerolling()) return renderer_->progress();
  return 1 + static_cast<double>(prerollFrame_) / static_cast<double>(preroll_.prerollFrames());
}

bool PlaybackSession::advance(PlaybackClock::TimePoint now, PlaybackClock::TimePoint deadline) {
  if (isPrerolling()) {
    if (renderer_->size() != size_) renderer_->resize(size_);
    const FrameInput input = preroll_.at(prerollFrame_);
    if (renderer_->drawUntil(deadline, input, Passes::OnlyFeedback) != FrameState::Unfinished)
      ++prerollFrame_;
    return false;
  }
  if (renderer_->isInFrame() && isFrameObsolete(now)) cancelFrame();
  if (!renderer_->isInFrame() && !startFrame(now)) return false;
  const FrameState state = renderer_->drawUntil(deadline, lastFrame_.input, passes_);
  hasChanged_ |= state == FrameState::Finished;
  if (state == FrameState::Unfinished || passes_ != Passes::All) return false;
  isStill_ = state == FrameState::Unchanged;
  for (const auto& [name, value] : lastFrame_.input.uniforms) {  // An event lasts for one frame.
    const auto binding = shader_->shader.uniforms.find(name);
    if (binding != shader_->shader.uniforms.end() && binding->second.hint.isEvent)
      input_.uniforms.erase(name);
  }
  return true;
}

bool PlaybackSession::startFrame(PlaybackClock::TimePoint now) {
  frameStart_ = now;
  const bool wantsRedraw = std::exchange(wantsRedraw_, false);
  if (clock_.isPaused() && !isFrameRequested()) {
    passes_ = Passes::OnlyStateless;
    if (!live_.needsFrames()) return wantsRedraw;
    // A video is still seeking, so its new frame must be shown when it arrives.
    live_.update(lastFrame_.input, 0);
    return true;
  }
  if (pendingSteps_ > 0) {
    --pendingSteps_;
    clock_.step();
  }
  passes_ = Passes::All;
  wantsFrame_ = false;
  lastFrame_ = {size_, std::exchange(rewinds_, false), input_.nextFrame(clock_.nextFrame(now))};
  live_.update(lastFrame_.input, clock_.isPaused() ? 0 : clock_.speed());
  renderer_->prepareFor(lastFrame_);
  return true;
}

bool PlaybackSession::isFrameObsolete(PlaybackClock::TimePoint now) const {
  const auto elapsed = now - frameStart_;
  const double progress = renderer_->progress();
  if (elapsed < kMinTimeToEstimate || elapsed * (1 - progress) < kMaxWaitForObsoleteFrame * progress)
    return false;
  const FrameInput& input = lastFrame_.input;
  if (size_ != lastFrame_.size || input_.uniforms != input.uniforms || clock_.seconds() != input.seconds)
    return true;
  // A shader with feedback must see every click and key, so its frames are not cancelled for those.
  const bool readsMouse =
      shader_->uses(UniformSemantic::ShadertoyMouse) || shader_->uses(UniformSemantic::Pointer);
  return !shader_->plan.hasFeedback() && (wantsFrame_ || (readsMouse && input_.mouse.hasPendingChange()));
}

void PlaybackSession::cancelFrame() {
  if (!renderer_->isInFrame()) return;
  renderer_->cancelFrame();
  if (passes_ != Passes::All || isPrerolling()) return;
  clock_.setNextFrameNumber(lastFrame_.input.frame);
  rewinds_ |= lastFrame_.rewinds;
  wantsFrame_ = true;
}

std::optional<std::chrono::milliseconds> PlaybackSession::timeout() const {
  if (isFrameRequested() || wantsRedraw_ || drawingSince()) return 0ms;
  if (!clock_.isPaused() && !isStill_) return 0ms;
  if (live_.needsFrames()) return kLivePollInterval;
  if (clock_.isPaused()) return std::nullopt;
  // A shader that reads the time may only seem still, because two frames can round to the same float time.
  const bool readsClock = shader_->uses(UniformSemantic::Seconds) || shader_->uses(UniformSemantic::Date) ||
                          shader_->uses(UniformSemantic::SecondsSinceLastFrame);
  if (readsClock) return 1ms;
  // A shader that reads iFrame may be still for some frames and then change, so frames keep running at 60 Hz.
  return shader_->uses(UniformSemantic::Frame) ? 16ms : kStillPollInterval;
}

void PlaybackSession::setPaused(bool isPaused) {
  clock_.setPaused(isPaused);
  if (isPaused) live_.pause();
  if (!isPaused) pendingSteps_ = 0;
}

void PlaybackSession::step() {
  setPaused(true);
  pendingSteps_ = std::min(pendingSteps_ + 1, kMaxPendingSteps);
}

void PlaybackSession::seek(double seconds) {
  clock_.seek(seconds);
  wantsFrame_ = true;
}

void PlaybackSession::rewind() {
  cancelFrame();
  prerollFrame_ = 0;
  clock_.rewind();
  pendingSteps_ = 0;
  rewinds_ = wantsFrame_ = true;
}

void PlaybackSession::restart() {
  renderer_.emplace(shader_, size_, slicing_);
  rewind();
}

void PlaybackSession::resize(Size size) {
  wantsFrame_ |= size != std::exchange(size_, size);
}

void PlaybackSession::replace(std::shared_ptr<const CompiledShader> shader) {
  input_.uniforms =
      valuesKeptAfterEdit(input_.uniforms, uniformControlsOf(*shader_), uniformControlsOf(*shader));
  rebuild(std::move(shader));
  wantsFrame_ = true;
}

void PlaybackSession::rebuild(std::shared_ptr<const CompiledShader> shader) {
  cancelFrame();
  shader_ = std::move(shader);
  renderer_->replace(shader_);
  live_.play(shader_, true);
  wantsRedraw_ = true;
}

void PlaybackSession::setKey(int keyCode, bool isDown) {
  input_.keyboard.set(keyCode, isDown);
  wantsFrame_ |= readsKeys();
}

void PlaybackSession::setUniforms(UniformValues uniforms) {
  input_.uniforms = std::move(uniforms);
  wantsFrame_ = true;
}

}  // namespace mainimage
