#include "player/window.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kLongestTitle = 200;

gl::Procedure findProcedure(const char* name) {
  return reinterpret_cast<gl::Procedure>(SDL_GL_GetProcAddress(name));
}

}  // namespace

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");  // The click that raises the window counts too.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
    // SDL falls back on drivers that show nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver != "offscreen" && driver != "dummy") return;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
  }
  throw SystemError("no-display", "there is no display to open a window on; \"mainimage render\" needs none");
}

Window::Window(const WindowOptions& options) {
  if (std::ranges::none_of(gl::flavoursFor(options.flavour),
                           [&](GlFlavour flavour) { return tryToOpen(options, flavour); })) {
    throw SystemError(
        "no-gl", fmt::format("cannot open a window with OpenGL 3.3 or OpenGL ES 3.0: {}", SDL_GetError()));
  }
  device_ = gl::openDevice(findProcedure);
  SDL_GL_SetSwapInterval(options.waitsForVsync ? 1 : 0);
  SDL_StopTextInput();  // An input method would swallow keys.
}

bool Window::tryToOpen(const WindowOptions& options, GlFlavour flavour) {
  const bool isEs = flavour == GlFlavour::Es;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                      isEs ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, isEs ? 0 : 3);
  for (const SDL_GLattr color : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(color, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  const Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                       (options.isFullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  window_.reset();
  window_.reset(SDL_CreateWindow("mainimage", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 options.size.width, options.size.height, flags));
  if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
  return context_ != nullptr;
}

Size Window::pixelSize() const {
  Size size;
  SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

Point Window::pixelAt(int x, int y) const {
  Size units;
  SDL_GetWindowSize(window_.get(), &units.width, &units.height);
  return toPixel({1.0 * x, 1.0 * y}, units, pixelSize());
}

void Window::setTitle(const std::string& title) {
  SDL_SetWindowTitle(window_.get(), printable(title, kLongestTitle).c_str());
}

bool Window::isFullscreen() const {
  return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
}

void Window::setFullscreen(bool isFullscreen) {
  SDL_SetWindowFullscreen(window_.get(), isFullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

Point toPixel(Point at, Size units, Size pixels) {
  return {std::floor(at.x * pixels.width / units.width),
          std::floor(pixels.height - at.y * pixels.height / units.height)};
}

}  // namespace mainimage
