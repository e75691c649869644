#pragma once

#include "player/kiosk/messages.h"
#include "player/kiosk/renderer/nan_detector.h"
#include "player/kiosk/renderer/scale_controller.h"
#include "player/session/playback_session.h"

namespace mainimage::kiosk {

/// What every shader is drawn for.
struct RenderSettings {
  Size screen;
  ScaleController::Goal goal;
  command::PlaybackState playback;
};

/// A compiled shader that waits for its turn.
struct PreloadedShader {
  std::shared_ptr<const CompiledShader> shader;
  UniformValues uniforms;
  LiveOptions live;
  report::Ready credit;
  double cost = 0;  // See order::Prepare.
};

[[nodiscard]] Size scaledSize(Size size, double scale);
[[nodiscard]] double megapixelsOf(Size size);

/// One shader on the screen: a Show with its own sound and its own render scale. A feedback shader keeps the
/// size that it began with whatever happens, since its buffers are its state.
class ActiveShader {
 public:
  ActiveShader(PreloadedShader preloaded, const RenderSettings& settings);

  /// Draws a frame if there is anything new, and waits until the GPU has.
  void advance(const RenderSettings& settings, TimePoint now);
  /// It is not drawn any more until it is thawed.
  void setFrozen(bool isFrozen) { isFrozen_ = isFrozen; }
  /// From 0 to 1, for fading.
  void setPresence(double presence) { presence_ = presence; }

  /// Positions are fractions of the screen, from its bottom left.
  void press(Point at);
  void move(Point to);
  void release();
  /// Throws InputError.
  void setUniform(const std::string& name, const UniformValue& value);

  /// How long the caller may sleep if no event comes.
  [[nodiscard]] Duration timeout() const;
  [[nodiscard]] bool isBlankedByNan(TextureProbe& probe) {
    return nanDetector_.isBlankedByNan(show_.renderer(), probe);
  }
  /// Null before the first frame. Other contexts may read it.
  [[nodiscard]] const gl::Texture* picture() const { return picture_; }
  [[nodiscard]] PlaybackSession& show() { return show_; }
  [[nodiscard]] const report::Ready& credit() const { return credit_; }
  [[nodiscard]] double scale() const { return scaleController_.scale(); }
  [[nodiscard]] double cost() const { return scaleController_.fullSeconds() / megapixelsOf(screen_); }
  [[nodiscard]] Diagnostics takeNewProblems() { return live_.takeNewProblems(); }

 private:
  void fit(Size screen);
  void wander(bool wanders);
  [[nodiscard]] Point pixelAt(Point fraction) const;

  report::Ready credit_;
  double volume_;
  bool keepsSize_;
  Size screen_;
  ScaleController scaleController_;
  LiveMedia live_;
  PlaybackSession show_;
  NanDetector nanDetector_;
  const gl::Texture* picture_ = nullptr;
  double presence_ = 0;
  bool isFrozen_ = false;
  bool isWandering_ = false;
  bool isWandererDown_ = false;
  bool isTouched_ = false;
};

}  // namespace mainimage::kiosk
