#include "player/devices/video_subsystem.h"

#include <string_view>

namespace mainimage {

VideoSubsystem::VideoSubsystem(const std::string& purpose) {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");  // The click that raises the window counts too.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
    // SDL falls back on drivers that show nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver != "offscreen" && driver != "dummy") return;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
  }
  throw SystemError("no-display", "there is no display to " + purpose);
}

void wakeEventLoop() {
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

}  // namespace mainimage
