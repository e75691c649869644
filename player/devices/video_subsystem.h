#pragma once

#include <SDL.h>

#include <string>

#include "compat/base/diagnostic.h"

namespace mainimage {

/// The connection to the display, which lasts while any of these lives.
class VideoSubsystem {
 public:
  /// Throws SystemError with the id "no-display", saying that there is no display to `purpose`.
  explicit VideoSubsystem(const std::string& purpose);
  ~VideoSubsystem() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
  VideoSubsystem(const VideoSubsystem&) = delete;
  VideoSubsystem& operator=(const VideoSubsystem&) = delete;
};

/// Ends the main thread's wait for events. Any thread may call it.
void wakeEventLoop();

}  // namespace mainimage
