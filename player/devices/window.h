#pragma once

#include <SDL.h>
#include <glad/gl.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "player/devices/desktop.h"
#include "runtime/gl/canvas.h"
#include "runtime/gl/device.h"
#include "runtime/input/mouse.h"

namespace mainimage {

struct WindowOptions {
  Size size = {960, 540};  // In logical units, which on a HiDPI display are larger than pixels.
  bool isFullscreen = false;
  bool isMaximized = false;
  int display = 0;  // SDL's display index.
  bool waitsForVsync = true;
  bool reportsResets = false;          // Makes hasLostContext() work.
  std::optional<double> displayScale;  // For displays that misreport their size.
  gl::ApiChoice api = gl::ApiChoice::Auto;
};

/// A GL context that shares programs and textures with the window's. The main thread creates and destroys it.
/// It is current on one thread at a time, from enter() until leave() or until that thread enters another.
class SharedContext {
 public:
  void enter() const { makeCurrent(context_.get()); }
  void leave() const { makeCurrent(nullptr); }

 private:
  friend class Window;

  void makeCurrent(SDL_GLContext context) const;

  std::mutex* makeCurrentMutex_ = nullptr;
  SdlWindow window_{nullptr, SDL_DestroyWindow};  // Null where a context can be current without a window.
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_{nullptr, SDL_GL_DeleteContext};
};

/// A resizable window whose GL context is current on the thread that made it.
class Window {
 public:
  /// Throws SystemError, with the id "no-display" if there is no display.
  explicit Window(const WindowOptions& options);

  [[nodiscard]] const gl::Device& device() const { return device_; }
  [[nodiscard]] Size pixelSize() const { return sizeFrom(SDL_GL_GetDrawableSize); }
  /// The size in the units of SDL's mouse positions.
  [[nodiscard]] Size logicalSize() const { return sizeFrom(SDL_GetWindowSize); }
  /// The HiDPI scale factor, which is 1 on an ordinary display.
  [[nodiscard]] double displayScale() const;

  /// The shader's image leaves this fraction of the window's width free, on the left.
  void setImageInset(double fraction) { imageInset_ = fraction; }
  [[nodiscard]] double imageInset() const { return imageInset_; }
  /// The size in pixels of the rest of the window.
  [[nodiscard]] Size imageSize() const;
  /// Stretches a texture over that part of the window.
  void presentImage(const gl::Canvas& canvas, const gl::Texture& texture) const;

  /// The title may be untrusted text.
  void setTitle(const std::string& title);
  [[nodiscard]] bool isFullscreen() const { return hasFlag(SDL_WINDOW_FULLSCREEN); }
  [[nodiscard]] bool isMaximized() const { return hasFlag(SDL_WINDOW_MAXIMIZED); }
  void setFullscreen(bool isFullscreen);
  /// Takes the focus, even from another program.
  void raise();
  /// Covers exactly `bounds`, without a border. If `isFullscreen`, the bounds must be those of one display.
  void cover(const SDL_Rect& bounds, bool isFullscreen);
  /// The refresh rate of the window's display, in Hz.
  [[nodiscard]] int refreshRate() const;
  /// Returns whether the GPU has been reset, after which nothing can be drawn any more.
  [[nodiscard]] bool hasLostContext() const {
    return getResetStatus_ != nullptr && getResetStatus_() != GL_NO_ERROR;
  }
  void hide() { SDL_HideWindow(sdl()); }
  /// Clears the window to black, or to another colour.
  static void clear(float red = 0, float green = 0, float blue = 0);
  /// Swaps the buffers. With vsync on, it sleeps to match the refresh rate if the driver does not wait.
  void swap();

  /// Throws SystemError.
  [[nodiscard]] SharedContext shareContext();
  /// Makes the window's own context current again.
  void enter() const { main_.enter(); }

 private:
  [[nodiscard]] SDL_Window* sdl() const { return main_.window_.get(); }
  [[nodiscard]] bool hasFlag(Uint32 flags) const { return (SDL_GetWindowFlags(sdl()) & flags) != 0; }
  [[nodiscard]] Size sizeFrom(void (*getSize)(SDL_Window*, int*, int*)) const;
  bool tryToOpen(const WindowOptions& options, gl::ContextVersion version);

  VideoSubsystem video_;
  std::mutex makeCurrentMutex_;  // SDL replaces Xlib's global error handler during a switch.
  SharedContext main_;
  gl::Device device_;
  std::optional<double> displayScale_;
  double imageInset_ = 0;
  bool waitsForVsync_;
  bool hasVsync_ = false;
  PFNGLGETGRAPHICSRESETSTATUSPROC getResetStatus_ = nullptr;
  std::optional<gl::ContextVersion> eglVersion_;  // Set if our contexts come from EGL and not from SDL.
  std::chrono::steady_clock::time_point lastSwap_;
};

/// SDL ignores SDL_GL_CONTEXT_RESET_NOTIFICATION where it uses EGL, as on Wayland and KMSDRM, but it accepts
/// an EGL context that was made elsewhere. Returns null unless an EGL context is current and the driver can
/// do it.
[[nodiscard]] SDL_GLContext createEglContextThatReportsResets(gl::ContextVersion version,
                                                              SDL_GLContext shareWith);

/// Converts a window position (origin at the top left, window size `units`) to iMouse pixel coordinates, as
/// Shadertoy does.
[[nodiscard]] Point toPixel(Point at, Size units, Size pixels);

}  // namespace mainimage
