#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "player/devices/window.h"
#include "player/session/selection.h"
#include "player/ui/message_panel.h"
#include "player/ui/player_status.h"

namespace mainimage {

/// All that is drawn over the picture. The controls come when the pointer moves and go when it rests.
/// While nothing shows, it takes no click and no time.
class Overlay {
 public:
  Overlay(const Window& window, bool showsControls);
  ~Overlay();

  /// Returns whether the overlay has taken a mouse event, which the shader must then not see.
  bool handle(const SDL_Event& event);
  /// Returns false for a command that is not the overlay's, or if there is nothing to dismiss.
  bool perform(PlayerCommand command);
  /// Shows the controls for a moment, unless the user keeps them hidden.
  void reveal();

  void announce(std::string text);
  [[nodiscard]] MessagePanel& messages() { return messages_; }
  [[nodiscard]] bool isInspecting() const { return isInspecting_; }
  [[nodiscard]] std::optional<ChannelSlot> inspectedChannel() const;

  /// Call when the status or the messages have changed.
  void invalidate();
  /// Whether it would now look different, and how long the caller may sleep before asking again.
  [[nodiscard]] bool isStale() const;
  [[nodiscard]] std::optional<std::chrono::milliseconds> timeout() const;
  [[nodiscard]] bool showsControls() const { return showedControls_; }

  /// Draws over what is in the window.
  [[nodiscard]] UiActions draw(PlayerStatus status);

 private:
  using TimePoint = std::chrono::steady_clock::time_point;
  enum class Drag { None, Shaders, Ours };
  struct Panels;

  [[nodiscard]] Point fractionOf(int x, int y) const;
  [[nodiscard]] bool covers(Point at) const;
  bool handleButton(const SDL_MouseButtonEvent& event);
  void planNextChange(TimePoint now);

  const Window& window_;
  std::unique_ptr<Panels> panels_;  // Made when something first shows.
  MessagePanel messages_;
  std::optional<Point> pointer_;
  Drag drag_ = Drag::None;
  bool allowsControls_;
  bool showsUniforms_ = true;
  bool showsHelp_ = false;
  bool isInspecting_ = false;
  bool showedAnything_ = false;
  bool showedControls_ = false;
  TimePoint controlsUntil_;
  std::optional<TimePoint> nextChange_;
  int framesToSettle_ = 0;
};

}  // namespace mainimage
