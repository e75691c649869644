#include "player/kiosk/stage/act.h"

#include <cmath>

#include "player/kiosk/stage/wanderer.h"

namespace mainimage::kiosk {
namespace {

// A picture that is drawn only once may take this long, to be sharp.
constexpr double kStillFrameSeconds = 0.25;

bool readsPointer(const CompiledShader& shader) {
  return shader.uses(Meaning::SiteMouse) || shader.uses(Meaning::Pointer);
}

bool neverChanges(const CompiledShader& shader) {
  using enum Meaning;
  for (const Meaning meaning : {Seconds, SecondsSinceLastFrame, Frame, FrameRate, Date}) {
    if (shader.uses(meaning)) return false;
  }
  return !readsPointer(shader) && !shader.plan.carriesState() && shader.liveSources().empty();
}

ScaleGovernor::Goal goalFor(const CompiledShader& shader, ScaleGovernor::Goal goal) {
  if (neverChanges(shader)) goal.seconds = std::max(goal.seconds, kStillFrameSeconds);
  return goal;
}

}  // namespace

Size scaledSize(Size size, double scale) {
  return RecordedFrame{.size = size}.scaled(scale, scale).size;
}

double megapixelsOf(Size size) {
  return static_cast<double>(size.area()) / 1e6;
}

Act::Act(Entrant entrant, const Conditions& conditions)
    : credit_(std::move(entrant.credit)),
      volume_(entrant.live.volume),
      keepsSize_(entrant.shader->plan.carriesState()),
      screen_(conditions.screen),
      governor_(entrant.cost * megapixelsOf(screen_), goalFor(*entrant.shader, conditions.goal), keepsSize_),
      live_(std::move(entrant.live)),
      show_(entrant.shader, live_, scaledSize(screen_, governor_.scale()), 0, std::move(entrant.uniforms)) {}

void Act::advance(const Conditions& conditions, Moment now) {
  const bool isPaused = isFrozen_ || conditions.manner.isPaused;
  if (isPaused != show_.playback().isPaused()) show_.setPaused(isPaused);
  if (isFrozen_) return;
  live_.setVolume(volume_ * std::sqrt(presence_), conditions.manner.isMuted);
  if (!keepsSize_) fit(conditions.screen);
  wander(conditions.manner.wanders && !isPaused && !isTouched_ && readsPointer(show_.shader()));

  // OpenGL ES 3.0 has no timer queries, and the CPU has nothing to do while a frame is drawn.
  const Moment start = std::chrono::steady_clock::now();
  const bool hasDrawn = show_.advance(now) && !show_.isStill();
  picture_ = &show_.renderer().image();
  glFinish();
  const double seconds = toSeconds(std::chrono::steady_clock::now() - start);
  if (hasDrawn) governor_.observe(seconds, goalFor(show_.shader(), conditions.goal), now);
}

void Act::fit(Size screen) {
  screen_ = screen;
  const Size before = show_.size();
  const Size size = scaledSize(screen_, governor_.scale());
  if (size == before) return;
  show_.mouse().scale(1.0 * size.width / before.width, 1.0 * size.height / before.height);
  show_.resize(size);
}

void Act::wander(bool wanders) {
  isWandering_ = wanders;
  const Wanderer wanderer = Wanderer::after(show_.playback().seconds());
  const bool isDown = wanders && wanderer.isDown;
  if (isDown != std::exchange(isWandererDown_, isDown)) {
    isDown ? show_.mouse().press(pixelAt(wanderer.at)) : show_.mouse().release();
  } else if (isDown) {
    show_.mouse().move(pixelAt(wanderer.at));
  }
}

void Act::press(Point at) {
  wander(false);
  isTouched_ = true;
  show_.mouse().press(pixelAt(at));
}

void Act::move(Point to) {
  if (!isWandering_) show_.mouse().move(pixelAt(to));
}

void Act::release() {
  if (std::exchange(isTouched_, false)) show_.mouse().release();
}

void Act::setUniform(const std::string& name, const UniformValue& value) {
  show_.shader().checkSettable({{name, value}});
  UniformValues uniforms = show_.uniforms();
  uniforms[name] = value;
  show_.setUniforms(std::move(uniforms));
}

Duration Act::patience() const {
  if (isWandering_ && !isFrozen_) return {};
  const std::optional<Duration> patience = isFrozen_ ? std::nullopt : show_.patience();
  return patience.value_or(Duration::max());
}

Point Act::pixelAt(Point fraction) const {
  return {std::floor(fraction.x * show_.size().width), std::floor(fraction.y * show_.size().height)};
}

}  // namespace mainimage::kiosk
