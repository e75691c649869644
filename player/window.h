#pragma once

#include <SDL.h>

#include <memory>
#include <string>

#include "runtime/gl/device.h"
#include "runtime/input/mouse.h"

namespace mainimage {

struct WindowOptions {
  Size size = {960, 540};  // In the desktop's units, which on a HiDPI display are larger than pixels.
  bool isFullscreen = false;
  bool waitsForVsync = true;
  gl::FlavourChoice flavour = gl::FlavourChoice::Auto;
};

/// A resizable window whose GL context is current on the thread that made it.
class Window {
 public:
  /// Throws SystemError; its id is "no-display" where there is none.
  explicit Window(const WindowOptions& options);

  [[nodiscard]] const gl::Device& device() const { return device_; }
  [[nodiscard]] Size pixelSize() const;

  /// The pixel under a position that SDL reports.
  [[nodiscard]] Point pixelAt(int x, int y) const;

  /// Takes untrusted text.
  void setTitle(const std::string& title);
  [[nodiscard]] bool isFullscreen() const;
  void setFullscreen(bool isFullscreen);
  void swap() { SDL_GL_SwapWindow(window_.get()); }

 private:
  struct Video {
    Video();
    ~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
  };

  bool tryToOpen(const WindowOptions& options, GlFlavour flavour);

  Video video_;
  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_{nullptr, SDL_GL_DeleteContext};
  gl::Device device_;
};

/// The site's rule for a position `at`, from the top left of a window that is `units` large and has `pixels`.
[[nodiscard]] Point toPixel(Point at, Size units, Size pixels);

}  // namespace mainimage
