// What SDL offers without a window: the connection to the display, events, key codes and the clipboard.
#pragma once

#include <SDL.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace mainimage {

using SdlWindow = std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)>;
using SdlString = std::unique_ptr<char, decltype(&SDL_free)>;

/// Keeps the connection to the display open for as long as any instance lives.
class VideoSubsystem {
 public:
  /// Throws SystemError with the id "no-display" and the message "There is no display to `purpose`."
  explicit VideoSubsystem(const std::string& purpose);
  ~VideoSubsystem() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
  VideoSubsystem(const VideoSubsystem&) = delete;
  VideoSubsystem& operator=(const VideoSubsystem&) = delete;
};

/// Ends the main thread's wait by sending it an event. Any thread may call it.
void wakeEventLoop(SDL_EventType type = SDL_USEREVENT);

/// Returns the keyCode that a browser would report, which indexes Shadertoy's keyboard texture.
[[nodiscard]] std::optional<int> browserKeyCode(const SDL_Keysym& key);

/// Opens a file or a folder in the program that the desktop has for it. Throws SystemError.
void openOnDesktop(const std::filesystem::path& path);

/// The SOURCE argument that means the clipboard.
constexpr const char* kClipboardSource = "clipboard:";

/// Throws SystemError if there is no display, and InputError if the clipboard holds no text.
[[nodiscard]] std::string readClipboard();

}  // namespace mainimage
