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

}  // namespace

PlaybackSession::PlaybackSession(std::shared_ptr<const CompiledShader> shader, LiveMedia& live, Size size,
                                 double startSeconds, UniformValues uniforms)
    : shader_(std::move(shader)),
      live_(live),
      renderer_(std::in_place, shader_, size),
      clock_(startSeconds),
      input_{.uniforms = std::move(uniforms)},
      size_(size) {
  live_.play(shader_, false);
}

bool PlaybackSession::advance(PlaybackClock::TimePoint now) {
  if (clock_.isPaused() && !isFrameRequested()) {
    if (!live_.needsFrames()) return false;
    // A video is still seeking, so its new frame must be shown when it arrives.
    live_.update(lastFrame_.input, 0);
    redrawImage();
    return false;
  }
  if (pendingSteps_ > 0) {
    --pendingSteps_;
    clock_.step();
  }
  lastFrame_ = {size_, std::exchange(rewinds_, false), input_.nextFrame(clock_.nextFrame(now))};
  FrameInput& input = lastFrame_.input;
  live_.update(input, clock_.isPaused() ? 0 : clock_.speed());
  renderer_->prepareFor(lastFrame_);
  isStill_ = !renderer_->draw(input);
  hasChanged_ |= !isStill_;
  wantsFrame_ = false;
  return true;
}

std::optional<std::chrono::milliseconds> PlaybackSession::timeout() const {
  if (isFrameRequested()) return 0ms;
  if (!clock_.isPaused() && !isStill_) return 0ms;
  if (live_.needsFrames()) return kLivePollInterval;
  if (clock_.isPaused()) return std::nullopt;
  // Two frames can get the same time by chance, because floats are coarse.
  const bool readsClock = shader_->uses(UniformSemantic::Seconds) || shader_->uses(UniformSemantic::Date) ||
                          shader_->uses(UniformSemantic::SecondsSinceLastFrame);
  if (readsClock) return 1ms;
  // A uniform that is animated by frame may hold its value for a while. Those frames still pass at 60 Hz.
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
  clock_.rewind();
  pendingSteps_ = 0;
  rewinds_ = wantsFrame_ = true;
}

void PlaybackSession::restart() {
  renderer_.emplace(shader_, size_);
  rewind();
}

void PlaybackSession::resize(Size size) {
  wantsFrame_ |= size != std::exchange(size_, size);
}

void PlaybackSession::replace(std::shared_ptr<const CompiledShader> shader) {
  input_.uniforms =
      valuesKeptAfterEdit(input_.uniforms, uniformControlsOf(*shader_), uniformControlsOf(*shader));
  shader_ = std::move(shader);
  renderer_->replace(shader_);
  live_.play(shader_, true);
  wantsFrame_ = true;
}

void PlaybackSession::rebuild(std::shared_ptr<const CompiledShader> shader) {
  shader_ = std::move(shader);
  renderer_->replace(shader_);
  live_.play(shader_, true);
  redrawImage();
}

void PlaybackSession::redrawImage() {
  hasChanged_ |= renderer_->draw(lastFrame_.input, Passes::OnlyStateless);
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
