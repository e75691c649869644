#pragma once

#include <SDL_events.h>

#include <optional>

#include "player/devices/window.h"
#include "player/kiosk/renderer/active_shader.h"

namespace mainimage::kiosk {

/// What comes of touches and keys. They go to the shader and hold it; single keys and the window's close
/// button do nothing else, and quitting takes a chord that is held down.
class InputHandler {
 public:
  /// Reports to the supervisor's `socket`.
  InputHandler(const Window& window, int socket, bool allowsChords)
      : window_(window), socket_(socket), allowsChords_(allowsChords) {}

  /// `act` may be null.
  void handle(const SDL_Event& event, ActiveShader* act, TimePoint now);
  void advance(TimePoint now);

 private:
  void handleKey(const SDL_KeyboardEvent& event, ActiveShader* act, TimePoint now);
  void noteTouch(TimePoint now);
  [[nodiscard]] Point fractionOf(int x, int y) const;

  const Window& window_;
  int socket_;
  bool allowsChords_;
  std::optional<TimePoint> lastTouch_;
  std::optional<TimePoint> quittingSince_;
};

}  // namespace mainimage::kiosk
