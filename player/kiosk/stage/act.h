#pragma once

#include "player/kiosk/messages.h"
#include "player/kiosk/stage/decay_watch.h"
#include "player/kiosk/stage/scale_governor.h"
#include "player/show.h"

namespace mainimage::kiosk {

/// What every shader is drawn for.
struct Conditions {
  Size screen;
  ScaleGovernor::Goal goal;
  order::Manner manner;
};

/// A compiled shader that waits for its turn.
struct Entrant {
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
class Act {
 public:
  Act(Entrant entrant, const Conditions& conditions);

  /// Draws a frame if there is anything new, and waits until the GPU has.
  void advance(const Conditions& conditions, Moment now);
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
  [[nodiscard]] Duration patience() const;
  [[nodiscard]] bool hasDecayed(Probe& probe) { return decay_.hasDecayed(show_.renderer(), probe); }
  /// Null before the first frame. Other contexts may read it.
  [[nodiscard]] const gl::Texture* picture() const { return picture_; }
  [[nodiscard]] Show& show() { return show_; }
  [[nodiscard]] const report::Ready& credit() const { return credit_; }
  [[nodiscard]] double scale() const { return governor_.scale(); }
  [[nodiscard]] double cost() const { return governor_.fullSeconds() / megapixelsOf(screen_); }
  [[nodiscard]] Diagnostics takeNews() { return live_.takeNews(); }

 private:
  void fit(Size screen);
  void wander(bool wanders);
  [[nodiscard]] Point pixelAt(Point fraction) const;

  report::Ready credit_;
  double volume_;
  bool keepsSize_;
  Size screen_;
  ScaleGovernor governor_;
  LiveMedia live_;
  Show show_;
  DecayWatch decay_;
  const gl::Texture* picture_ = nullptr;
  double presence_ = 0;
  bool isFrozen_ = false;
  bool isWandering_ = false;
  bool isWandererDown_ = false;
  bool isTouched_ = false;
};

}  // namespace mainimage::kiosk
