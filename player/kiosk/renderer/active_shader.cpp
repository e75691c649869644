#include "player/kiosk/renderer/active_shader.h"

#include <cmath>

#include "player/kiosk/renderer/idle_pointer.h"

namespace mainimage::kiosk {
namespace {

// A picture that is drawn only once may take this long, to be sharp.
constexpr double kStillFrameSeconds = 0.25;

bool readsPointer(const CompiledShader& shader) {
  return shader.uses(UniformSemantic::ShadertoyMouse) || shader.uses(UniformSemantic::Pointer);
}

bool neverChanges(const CompiledShader& shader) {
  using enum UniformSemantic;
  for (const UniformSemantic semantic : {Seconds, SecondsSinceLastFrame, Frame, FrameRate, Date}) {
    if (shader.uses(semantic)) return false;
  }
  return !readsPointer(shader) && !shader.plan.hasFeedback() && shader.liveSources().empty();
}

ScaleController::Goal goalFor(const CompiledShader& shader, ScaleController::Goal goal) {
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

ActiveShader::ActiveShader(PreloadedShader preloaded, const RenderSettings& settings)
    : credit_(std::move(preloaded.credit)),
      volume_(preloaded.live.volume),
      keepsSize_(preloaded.shader->plan.hasFeedback()),
      screen_(settings.screen),
      scaleController_(preloaded.cost * megapixelsOf(screen_), goalFor(*preloaded.shader, settings.goal),
                       keepsSize_),
      live_(std::move(preloaded.live)),
      show_(preloaded.shader, live_, scaledSize(screen_, scaleController_.scale()), 0,
            std::move(preloaded.uniforms)) {}

void ActiveShader::advance(const RenderSettings& settings, TimePoint now) {
  const bool isPaused = isFrozen_ || settings.playback.isPaused;
  if (isPaused != show_.playback().isPaused()) show_.setPaused(isPaused);
  if (isFrozen_) return;
  live_.setVolume(volume_ * std::sqrt(presence_), settings.playback.isMuted);
  if (!keepsSize_) fit(settings.screen);
  wander(settings.playback.wanders && !isPaused && !isTouched_ && readsPointer(show_.shader()));

  // OpenGL ES 3.0 has no timer queries, and the CPU has nothing to do while a frame is drawn.
  const TimePoint start = std::chrono::steady_clock::now();
  const bool hasDrawn = show_.advance(now) && !show_.isStill();
  picture_ = &show_.renderer().image();
  glFinish();
  const double seconds = toSeconds(std::chrono::steady_clock::now() - start);
  if (hasDrawn) scaleController_.observe(seconds, goalFor(show_.shader(), settings.goal), now);
}

void ActiveShader::fit(Size screen) {
  screen_ = screen;
  const Size before = show_.size();
  const Size size = scaledSize(screen_, scaleController_.scale());
  if (size == before) return;
  show_.mouse().scale(1.0 * size.width / before.width, 1.0 * size.height / before.height);
  show_.resize(size);
}

void ActiveShader::wander(bool wanders) {
  isWandering_ = wanders;
  const IdlePointer wanderer = IdlePointer::after(show_.playback().seconds());
  const bool isDown = wanders && wanderer.isDown;
  if (isDown != std::exchange(isWandererDown_, isDown)) {
    isDown ? show_.mouse().press(pixelAt(wanderer.at)) : show_.mouse().release();
  } else if (isDown) {
    show_.mouse().move(pixelAt(wanderer.at));
  }
}

void ActiveShader::press(Point at) {
  wander(false);
  isTouched_ = true;
  show_.mouse().press(pixelAt(at));
}

void ActiveShader::move(Point to) {
  if (!isWandering_) show_.mouse().move(pixelAt(to));
}

void ActiveShader::release() {
  if (std::exchange(isTouched_, false)) show_.mouse().release();
}

void ActiveShader::setUniform(const std::string& name, const UniformValue& value) {
  show_.shader().checkSettable({{name, value}});
  UniformValues uniforms = show_.uniforms();
  uniforms[name] = value;
  show_.setUniforms(std::move(uniforms));
}

Duration ActiveShader::timeout() const {
  if (isWandering_ && !isFrozen_) return {};
  const std::optional<Duration> timeout = isFrozen_ ? std::nullopt : show_.timeout();
  return timeout.value_or(Duration::max());
}

Point ActiveShader::pixelAt(Point fraction) const {
  return {std::floor(fraction.x * show_.size().width), std::floor(fraction.y * show_.size().height)};
}

}  // namespace mainimage::kiosk
