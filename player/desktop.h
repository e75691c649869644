#pragma once

#include <SDL.h>

#include <string>

#include "compat/base/diagnostic.h"

namespace mainimage {

/// The connection to the display, which lasts while any of these lives.
class Desktop {
 public:
  /// Throws SystemError with the id "no-display", saying that there is no display to `purpose`.
  explicit Desktop(const std::string& purpose);
  ~Desktop() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
};

/// Ends the main thread's wait for events. Any thread may call it.
void wakeEventLoop();

}  // namespace mainimage
