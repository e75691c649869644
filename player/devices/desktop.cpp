#include "player/devices/desktop.h"

#include <future>
#include <string_view>
#include <utility>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "compat/os/paths.h"

namespace mainimage {
namespace {

constexpr int kClipboardAttempts = 200;
constexpr Uint32 kClipboardRetryMilliseconds = 10;

/// On Wayland, SDL returns whatever part of the text has arrived after a few milliseconds. The text is
/// therefore read until two attempts agree.
std::string readOfferedText() {
  std::string previous;
  for (int attempt = 0; attempt < kClipboardAttempts && SDL_HasClipboardText() == SDL_TRUE; ++attempt) {
    const std::string text = SdlString(SDL_GetClipboardText(), SDL_free).get();
    if (text == std::exchange(previous, text) && !text.empty()) break;
  }
  return previous;
}

/// A new connection learns about the clipboard only from events. Wayland sends those only to a program with
/// the keyboard focus, which requires a window that has been drawn.
std::string connectAndReadText() {
  const VideoSubsystem video("read the clipboard from. Name a file instead");
  SdlWindow window(nullptr, SDL_DestroyWindow);
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "wayland") {
    window.reset(SDL_CreateWindow("mainimage", 0, 0, 1, 1, SDL_WINDOW_BORDERLESS));
    if (SDL_GetWindowSurface(window.get()) != nullptr) SDL_UpdateWindowSurface(window.get());
  }
  for (int attempt = 0; attempt < kClipboardAttempts && SDL_HasClipboardText() == SDL_FALSE; ++attempt) {
    SDL_Delay(kClipboardRetryMilliseconds);
    SDL_PumpEvents();
  }
  return readOfferedText();
}

}  // namespace

VideoSubsystem::VideoSubsystem(const std::string& purpose) {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");  // The click that raises the window counts too.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");  // Windows then has logical units, as Wayland does.
  // Newer versions of sdl2-compat switch this on while initializing, which hides the HiDPI scale from us.
  SDL_SetHintWithPriority("SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY", "0", SDL_HINT_OVERRIDE);
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
    // Without a display, SDL falls back on drivers that show nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver != "offscreen" && driver != "dummy") return;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
  }
  throw SystemError("no-display", "There is no display to " + purpose + ".");
}

void wakeEventLoop(SDL_EventType type) {
  SDL_Event event{.type = type};
  SDL_PushEvent(&event);
}

void openOnDesktop(const std::filesystem::path& path) {
  // An absolute path cannot be taken for an option or a URL.
  if (SDL_OpenURL(absolutePath(path).string().c_str()) != 0)
    throw SystemError("no-program", "The desktop has no program that opens " + path.string() + ".");
}

std::string readClipboard() {
  // SDL draws the temporary window with GL. On a thread of its own, that leaves the caller's context current.
  std::string text = SDL_WasInit(SDL_INIT_VIDEO) != 0
                         ? readOfferedText()
                         : std::async(std::launch::async, connectAndReadText).get();
  if (!trim(text).empty()) return text;
  // SDL cannot read megabytes on X11.
  throw InputError("empty",
                   "The clipboard holds no text, or more than can be read. Copy the shader again, or save it "
                   "to a file and open that.");
}

}  // namespace mainimage
