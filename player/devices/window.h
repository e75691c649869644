#pragma once

#include <SDL.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "player/devices/desktop.h"
#include "runtime/gl/device.h"
#include "runtime/input/mouse.h"

namespace mainimage {

struct WindowOptions {
  Size size = {960, 540};  // In the desktop's units, which on a HiDPI display are larger than pixels.
  bool isFullscreen = false;
  int display = 0;  // SDL's number for it.
  bool waitsForVsync = true;
  bool reportsResets = false;          // Asks for a context that hasLostContext() can speak for.
  std::optional<double> displayScale;  // For displays that misreport their size.
  gl::ApiChoice flavour = gl::ApiChoice::Auto;
};

using SdlContext = std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)>;

/// A context that shares its programs and textures with the window's. The main thread makes and destroys it,
/// and one thread at a time may be in it, from enter() until leave() or until it enters another.
class SharedContext {
 public:
  void enter() const;
  void leave() const;

 private:
  friend class Window;

  std::mutex* switching_ = nullptr;
  SdlWindow window_{nullptr, SDL_DestroyWindow};  // Null where a context needs none.
  SdlContext context_{nullptr, SDL_GL_DeleteContext};
};

/// A resizable window whose GL context is current on the thread that made it.
class Window {
 public:
  /// Throws SystemError; its id is "no-display" where there is none.
  explicit Window(const WindowOptions& options);

  [[nodiscard]] const gl::Device& device() const { return device_; }
  [[nodiscard]] Size pixelSize() const;
  /// In the units of SDL's mouse positions.
  [[nodiscard]] Size logicalSize() const;
  /// How many pixels stand for one of an ordinary display.
  [[nodiscard]] double displayScale() const;

  /// Takes untrusted text.
  void setTitle(const std::string& title);
  [[nodiscard]] bool isFullscreen() const;
  void setFullscreen(bool isFullscreen);
  /// Takes exactly that part of the desktop, without a frame. As `isFullscreen`, it must be one display.
  void cover(const SDL_Rect& bounds, bool isFullscreen);
  /// Frames a second, of the display that it is on.
  [[nodiscard]] int refreshRate() const;
  /// Whether the GPU has been reset, after which nothing can be drawn any more.
  [[nodiscard]] bool hasLostContext() const;
  void hide() { SDL_HideWindow(window_.get()); }
  /// Paints it black.
  static void clear();
  /// Shows what was drawn. With vsync, it keeps to the display's rate even where the driver does not.
  void swap();

  /// Throws SystemError.
  [[nodiscard]] SharedContext shareContext();
  /// Makes its own context current again.
  void enter() const;

 private:
  bool tryToOpen(const WindowOptions& options, gl::ContextVersion version);

  VideoSubsystem video_;
  mutable std::mutex switching_;  // SDL swaps Xlib's global error handler while it switches contexts.
  SdlWindow window_{nullptr, SDL_DestroyWindow};
  SdlContext context_{nullptr, SDL_GL_DeleteContext};
  gl::Device device_;
  std::optional<double> displayScale_;
  bool waitsForVsync_;
  bool hasVsync_ = false;
  bool reportsResets_ = false;
  std::optional<gl::ContextVersion> eglVersion_;  // Set if our contexts come from EGL and not from SDL.
  std::chrono::steady_clock::time_point lastSwap_;
};

/// SDL ignores SDL_GL_CONTEXT_RESET_NOTIFICATION where it uses EGL, as on Wayland and KMSDRM, but it accepts
/// an EGL context that was made elsewhere. Returns null unless an EGL context is current and the driver can
/// do it.
[[nodiscard]] SDL_GLContext createEglContextThatReportsResets(gl::ContextVersion version,
                                                              SDL_GLContext shareWith);

/// The site's rule for a position `at`, from the top left of a window that is `units` large and has `pixels`.
[[nodiscard]] Point toPixel(Point at, Size units, Size pixels);

}  // namespace mainimage
