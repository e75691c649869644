#pragma once

#include <SDL_events.h>

#include <optional>

#include "player/devices/window.h"
#include "player/kiosk/renderer/active_shader.h"

namespace mainimage::kiosk {

/// Passes touches and keys to the shader, and reports touches and shortcuts to the supervisor. No single key
/// and no close button ends the kiosk: Ctrl+Q must be held down.
class InputHandler {
 public:
  InputHandler(const Window& window, bool allowsShortcuts)
      : window_(window), allowsShortcuts_(allowsShortcuts) {}

  /// `shader` may be null.
  void handle(const SDL_Event& event, ActiveShader* shader, TimePoint now);
  void advance(TimePoint now);

 private:
  void handleKey(const SDL_KeyboardEvent& event, ActiveShader* shader, TimePoint now);
  void reportTouch(TimePoint now);
  [[nodiscard]] Point fractionOf(int x, int y) const;

  const Window& window_;
  bool allowsShortcuts_;
  std::optional<TimePoint> lastTouch_;
  std::optional<TimePoint> quitHeldSince_;
};

}  // namespace mainimage::kiosk
