#include "player/show.h"

#include "player/knobs.h"

namespace mainimage {
namespace {

using namespace std::chrono_literals;

// A picture that has stopped changing is looked at again this often, to keep the clock going.
constexpr auto kStillPatience = 500ms;
constexpr auto kLivePatience = 4ms;
// Each step gets a frame of its own, but a held key must not run far ahead of a slow shader.
constexpr int kMostStepsWaiting = 4;

}  // namespace

Show::Show(std::shared_ptr<const CompiledShader> shader, LiveMedia& live, Size size, double startSeconds,
           UniformValues uniforms)
    : shader_(std::move(shader)),
      live_(live),
      renderer_(std::in_place, shader_, size),
      playback_(startSeconds),
      uniforms_(std::move(uniforms)),
      size_(size) {
  live_.play(shader_, false);
}

bool Show::advance(Playback::Moment now) {
  if (playback_.isPaused() && !isAskedForFrame()) {
    if (!live_.needsFrames()) return false;
    // A video is still on its way to where the user has jumped.
    live_.update(lastFrame_.input, 0);
    redrawPicture();
    return false;
  }
  if (stepsWaiting_ > 0) {
    --stepsWaiting_;
    playback_.step();
  }
  lastFrame_ = {size_, std::exchange(rewinds_, false), playback_.nextFrame(now)};
  FrameInput& input = lastFrame_.input;
  input.date = localDateOf(std::chrono::system_clock::now());
  input.mouse = mouse_.nextFrame();
  input.keyboard = keyboard_.nextFrame();
  input.uniforms = uniforms_;
  live_.update(input, playback_.isPaused() ? 0 : playback_.speed());
  lastFrame_.prepare(*renderer_);
  isStill_ = !renderer_->draw(input);
  hasChanged_ |= !isStill_;
  wantsFrame_ = false;
  return true;
}

std::optional<std::chrono::milliseconds> Show::patience() const {
  if (isAskedForFrame()) return 0ms;
  if (!playback_.isPaused() && !isStill_) return 0ms;
  if (live_.needsFrames()) return kLivePatience;
  if (playback_.isPaused()) return std::nullopt;
  // Two frames can see the same clock by chance, as floats are coarse.
  const bool readsClock = shader_->uses(Meaning::Seconds) || shader_->uses(Meaning::Date) ||
                          shader_->uses(Meaning::SecondsSinceLastFrame);
  if (readsClock) return 1ms;
  // A track of values may hold one for some frames, and those must still pass at a display's pace.
  return shader_->uses(Meaning::Frame) ? 16ms : kStillPatience;
}

void Show::setPaused(bool isPaused) {
  playback_.setPaused(isPaused);
  if (isPaused) live_.pause();
  if (!isPaused) stepsWaiting_ = 0;
}

void Show::step() {
  setPaused(true);
  stepsWaiting_ = std::min(stepsWaiting_ + 1, kMostStepsWaiting);
}

void Show::seek(double seconds) {
  playback_.seek(seconds);
  wantsFrame_ = true;
}

void Show::rewind() {
  playback_.rewind();
  stepsWaiting_ = 0;
  rewinds_ = wantsFrame_ = true;
}

void Show::startAfresh() {
  renderer_.emplace(shader_, size_);
  rewind();
}

void Show::resize(Size size) {
  wantsFrame_ |= size != std::exchange(size_, size);
}

void Show::replace(std::shared_ptr<const CompiledShader> shader) {
  uniforms_ = valuesThatSurvive(uniforms_, knobsOf(*shader_), knobsOf(*shader));
  shader_ = std::move(shader);
  renderer_->replace(shader_);
  live_.play(shader_, true);
  wantsFrame_ = true;
}

void Show::rebuild(std::shared_ptr<const CompiledShader> shader) {
  shader_ = std::move(shader);
  renderer_->replace(shader_);
  live_.play(shader_, true);
  redrawPicture();
}

void Show::redrawPicture() {
  hasChanged_ |= renderer_->draw(lastFrame_.input, Passes::OnlyPicture);
}

void Show::setKey(int keyCode, bool isDown) {
  isDown ? keyboard_.press(keyCode) : keyboard_.release(keyCode);
  wantsFrame_ |= readsKeys();
}

void Show::setUniforms(UniformValues uniforms) {
  uniforms_ = std::move(uniforms);
  wantsFrame_ = true;
}

}  // namespace mainimage
