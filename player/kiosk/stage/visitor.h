#pragma once

#include <SDL_events.h>

#include <optional>

#include "player/kiosk/stage/act.h"
#include "player/window.h"

namespace mainimage::kiosk {

/// What comes of touches and keys. They go to the shader and hold it; single keys and the window's close
/// button do nothing else, and quitting takes a chord that is held down.
class Visitor {
 public:
  /// Reports to the supervisor's `socket`.
  Visitor(const Window& window, int socket, bool allowsChords)
      : window_(window), socket_(socket), allowsChords_(allowsChords) {}

  /// `act` may be null.
  void handle(const SDL_Event& event, Act* act, Moment now);
  void advance(Moment now);

 private:
  void handleKey(const SDL_KeyboardEvent& event, Act* act, Moment now);
  void noteTouch(Moment now);
  [[nodiscard]] Point fractionOf(int x, int y) const;

  const Window& window_;
  int socket_;
  bool allowsChords_;
  std::optional<Moment> lastTouch_;
  std::optional<Moment> quittingSince_;
};

}  // namespace mainimage::kiosk
