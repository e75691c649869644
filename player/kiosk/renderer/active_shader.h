#pragma once

#include "player/kiosk/messages.h"
#include "player/kiosk/renderer/nan_detector.h"
#include "player/kiosk/renderer/scale_controller.h"
#include "player/session/playback_session.h"

namespace mainimage::kiosk {

struct RenderSettings {
  Size screen;
  FrameBudget budget;
  command::PlaybackState playback;
};

/// A compiled shader that waits to be shown.
struct PreloadedShader {
  std::shared_ptr<const CompiledShader> shader;
  UniformValues uniforms;
  LiveOptions live;
  Credit credit;
  double cost = 0;  // Seconds to draw a million pixels.
};

/// Returns `budget`, or a larger one for a shader whose image never changes.
[[nodiscard]] FrameBudget budgetFor(const CompiledShader& shader, FrameBudget budget);
[[nodiscard]] Size scaledSize(Size size, double scale);
[[nodiscard]] double megapixelsOf(Size size);

/// Returns the position of the simulated mouse for the `wander` setting, in fractions of the screen, or
/// nothing while its button is released.
[[nodiscard]] std::optional<Point> wanderingPointerAt(double seconds);

/// One shader on the screen, with its own sound and its own render scale. A feedback shader keeps the size
/// that it started with, since resizing its buffers would destroy its state.
class ActiveShader {
 public:
  ActiveShader(PreloadedShader preloaded, const RenderSettings& settings);

  /// Draws a frame if anything has changed, and waits for the GPU. `opacity` also fades the sound.
  void advance(const RenderSettings& settings, TimePoint now, double opacity = 1);

  /// Positions are fractions of the screen, from its bottom left.
  void press(Point at);
  void move(Point to);
  void release();
  /// Throws InputError.
  void setUniform(const std::string& name, const UniformValue& value);

  /// Returns how long the caller may sleep if no event comes.
  [[nodiscard]] Duration timeout() const;
  [[nodiscard]] bool isBlankedByNan(TextureProbe& probe) {
    return nanDetector_.isBlankedByNan(session_.renderer(), probe);
  }
  /// Returns null before the first frame. Other contexts may read the texture.
  [[nodiscard]] const gl::Texture* image() const { return image_; }
  [[nodiscard]] PlaybackSession& session() { return session_; }
  [[nodiscard]] const Credit& credit() const { return credit_; }
  [[nodiscard]] double scale() const { return scaleController_.scale(); }
  [[nodiscard]] double cost() const { return scaleController_.fullSeconds() / megapixelsOf(screen_); }
  [[nodiscard]] Diagnostics takeNewProblems() {
    append(problems_, live_.takeNewProblems());
    return std::exchange(problems_, {});
  }

 private:
  void resizeFor(Size screen);
  void wander(bool wanders);
  [[nodiscard]] Point pixelAt(Point fraction) const;

  Credit credit_;
  double volume_;
  Size screen_;
  ScaleController scaleController_;
  LiveMedia live_;
  PlaybackSession session_;
  NanDetector nanDetector_;
  const gl::Texture* image_ = nullptr;
  Diagnostics problems_;
  bool hasReportedLoopOverrun_ = false;
  bool isWandering_ = false;
  bool isTouched_ = false;
};

}  // namespace mainimage::kiosk
