#include "player/kiosk/renderer/active_shader.h"

#include <algorithm>
#include <cmath>

namespace mainimage::kiosk {
namespace {

// A still image is drawn only once, so it gets this larger frame budget and thus a higher resolution.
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

}  // namespace

FrameBudget budgetFor(const CompiledShader& shader, FrameBudget budget) {
  if (neverChanges(shader)) budget.seconds = std::max(budget.seconds, kStillFrameSeconds);
  return budget;
}

Size scaledSize(Size size, double scale) {
  return RecordedFrame{.size = size}.scaled(scale, scale).size;
}

double megapixelsOf(Size size) {
  return static_cast<double>(size.area()) / 1e6;
}

std::optional<Point> wanderingPointerAt(double seconds) {
  // The simulated mouse drags for nine seconds of every ten, and is pressed again where it was released.
  if (std::fmod(seconds, 10) >= 9) return std::nullopt;
  const double t = seconds - std::floor(seconds / 10);
  return Point{0.5 + 0.25 * std::sin(0.31 * t) + 0.12 * std::sin(0.73 * t),
               0.5 + 0.22 * std::sin(0.23 * t) - 0.1 * std::sin(0.59 * t)};
}

ActiveShader::ActiveShader(PreloadedShader preloaded, const RenderSettings& settings)
    : credit_(std::move(preloaded.credit)),
      volume_(preloaded.live.volume),
      screen_(settings.screen),
      scaleController_(preloaded.cost * megapixelsOf(screen_), budgetFor(*preloaded.shader, settings.budget),
                       preloaded.shader->plan.hasFeedback()),
      live_(std::move(preloaded.live)),
      session_(preloaded.shader, live_, scaledSize(screen_, scaleController_.scale()), 0,
               std::move(preloaded.uniforms)) {}

void ActiveShader::advance(const RenderSettings& settings, TimePoint now, double opacity) {
  const bool isPaused = settings.playback.isPaused;
  if (isPaused != session_.clock().isPaused()) session_.setPaused(isPaused);
  live_.setVolume(volume_ * std::sqrt(opacity), settings.playback.isMuted);
  if (!session_.shader().plan.hasFeedback()) resizeFor(settings.screen);
  wander(settings.playback.wanders && !isPaused && !isTouched_ && readsPointer(session_.shader()));

  // OpenGL ES 3.0 has no timer queries, so the CPU times the frame. It has nothing else to do meanwhile.
  const TimePoint start = std::chrono::steady_clock::now();
  const bool hasDrawn = session_.advance(now) && !session_.isStill();
  image_ = &session_.renderer().image();
  glFinish();
  const double seconds = toSeconds(std::chrono::steady_clock::now() - start);
  if (const std::optional<LoopOverrun> overrun = session_.renderer().takeLoopOverrun()) {
    // A pass stopped by a loop overrun would stay frozen, so this throws and the supervisor handles it like a
    // crash.
    if (overrun->diagnostic.severity == Severity::Error) throw ShaderError({overrun->diagnostic});
    if (!std::exchange(hasReportedLoopOverrun_, true)) problems_.push_back(overrun->diagnostic);
  }
  if (hasDrawn) scaleController_.observe(seconds, budgetFor(session_.shader(), settings.budget), now);
}

void ActiveShader::resizeFor(Size screen) {
  screen_ = screen;
  const Size before = session_.size();
  const Size size = scaledSize(screen_, scaleController_.scale());
  if (size == before) return;
  session_.mouse().scale(1.0 * size.width / before.width, 1.0 * size.height / before.height);
  session_.resize(size);
}

void ActiveShader::wander(bool wanders) {
  if (!std::exchange(isWandering_, wanders) && !wanders) return;
  const std::optional<Point> at = wanders ? wanderingPointerAt(session_.clock().seconds()) : std::nullopt;
  at ? session_.mouse().set(pixelAt(*at), true) : session_.mouse().release();
}

void ActiveShader::press(Point at) {
  wander(false);
  isTouched_ = true;
  session_.mouse().press(pixelAt(at));
}

void ActiveShader::move(Point to) {
  if (!isWandering_) session_.mouse().move(pixelAt(to));
}

void ActiveShader::release() {
  if (std::exchange(isTouched_, false)) session_.mouse().release();
}

void ActiveShader::setUniform(const std::string& name, const UniformValue& value) {
  session_.shader().checkSettable({{name, value}});
  UniformValues uniforms = session_.uniforms();
  uniforms[name] = value;
  session_.setUniforms(std::move(uniforms));
}

Duration ActiveShader::timeout() const {
  const std::optional<Duration> timeout =
      isWandering_ ? Duration() : std::optional<Duration>(session_.timeout());
  return timeout.value_or(Duration::max());
}

Point ActiveShader::pixelAt(Point fraction) const {
  return {std::floor(fraction.x * session_.size().width), std::floor(fraction.y * session_.size().height)};
}

}  // namespace mainimage::kiosk
