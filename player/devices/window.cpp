#include "player/devices/window.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxTitleLength = 200;
constexpr int kDefaultRefreshRate = 60;
constexpr double kStandardDpi = 96;

gl::GlProc getProcAddress(const char* name) {
  return reinterpret_cast<gl::GlProc>(SDL_GL_GetProcAddress(name));
}

}  // namespace

void SharedContext::makeCurrent(SDL_GLContext context) const {
  const std::lock_guard lock(*makeCurrentMutex_);
  SDL_GL_MakeCurrent(window_.get(), context);
}

Window::Window(const WindowOptions& options)
    : video_("open a window on. Use \"mainimage render\", which needs none"),
      displayScale_(options.displayScale),
      waitsForVsync_(options.waitsForVsync) {
  main_.makeCurrentMutex_ = &makeCurrentMutex_;
  if (std::ranges::none_of(gl::contextVersionsFor(options.api),
                           [&](gl::ContextVersion version) { return tryToOpen(options, version); })) {
    throw SystemError(
        "no-gl",
        fmt::format("Cannot open a window with OpenGL 3.3 or OpenGL ES 3.0. SDL says: {}", SDL_GetError()));
  }
  device_ = gl::openDevice(getProcAddress);
  hasVsync_ = SDL_GL_SetSwapInterval(waitsForVsync_ ? 1 : 0) == 0 && SDL_GL_GetSwapInterval() != 0;
  if (SDL_GL_ExtensionSupported("GL_KHR_robustness") == SDL_TRUE) {
    const bool isEs = device_.glsl.api == GlApi::Es;
    getResetStatus_ = reinterpret_cast<PFNGLGETGRAPHICSRESETSTATUSPROC>(
        getProcAddress(isEs ? "glGetGraphicsResetStatusKHR" : "glGetGraphicsResetStatus"));
  }
  SDL_EventState(SDL_DROPTEXT, SDL_ENABLE);
  SDL_StopTextInput();  // An input method would swallow keys.
}

bool Window::tryToOpen(const WindowOptions& options, gl::ContextVersion version) {
  const bool isEs = version.api == GlApi::Es;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                      isEs ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, version.major);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, version.minor);
  for (const SDL_GLattr color : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(color, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  // On Wayland, the drop shadow of the window border would offset a window that starts in fullscreen.
  const Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                       (options.isMaximized ? SDL_WINDOW_MAXIMIZED : 0) |
                       (options.isFullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP | SDL_WINDOW_BORDERLESS : 0);
  main_.window_.reset();
  const int centre = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(options.display));
  main_.window_.reset(
      SDL_CreateWindow("mainimage", centre, centre, options.size.width, options.size.height, flags));
  const auto makeContext = [&](bool reportsResets) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, reportsResets
                                                               ? SDL_GL_CONTEXT_RESET_LOSE_CONTEXT
                                                               : SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    main_.context_.reset(SDL_GL_CreateContext(sdl()));
    return main_.context_ != nullptr;
  };
  if (!main_.window_ || !((options.reportsResets && makeContext(true)) || makeContext(false))) return false;
  if (SDL_GLContext context =
          options.reportsResets ? createEglContextThatReportsResets(version, nullptr) : nullptr) {
    eglVersion_ = version;
    main_.context_.reset(context);
    enter();
  }
  return true;
}

Size Window::sizeFrom(void (*getSize)(SDL_Window*, int*, int*)) const {
  Size size;
  getSize(sdl(), &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

double Window::displayScale() const {
  if (displayScale_) return *displayScale_;
  if (pixelSize() != logicalSize()) return 1.0 * pixelSize().height / logicalSize().height;
  // X11 has no logical units, so the scale follows from the display's density.
  float dotsPerInch = 0;
  SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(sdl()), nullptr, nullptr, &dotsPerInch);
  return std::clamp(std::floor(2 * dotsPerInch / kStandardDpi) / 2, 1.0, 3.0);
}

Size Window::imageSize() const {
  const auto [width, height] = pixelSize();
  return {std::max(width - static_cast<int>(std::lround(imageInset_ * width)), 1), height};
}

void Window::presentImage(const gl::Canvas& canvas, const gl::Texture& texture) const {
  if (imageInset_ > 0) clear();
  canvas.present(texture, imageSize(), 0, pixelSize().width - imageSize().width);
}

void Window::clear(float red, float green, float blue) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glClearColor(red, green, blue, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::swap() {
  SDL_GL_SwapWindow(sdl());
  // Drivers skip vsync for a window that cannot be seen, and some never support it.
  if (!waitsForVsync_ || (hasVsync_ && !hasFlag(SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN))) return;
  const auto period = std::chrono::nanoseconds(std::chrono::seconds(1)) / refreshRate();
  lastSwap_ = std::max(lastSwap_ + period, std::chrono::steady_clock::now());
  std::this_thread::sleep_until(lastSwap_);
}

int Window::refreshRate() const {
  SDL_DisplayMode mode{};
  SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(sdl()), &mode);
  return mode.refresh_rate > 0 ? mode.refresh_rate : kDefaultRefreshRate;
}

SharedContext Window::shareContext() {
  SharedContext shared;
  shared.makeCurrentMutex_ = &makeCurrentMutex_;
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 1);
  // Contexts that share objects must have the same reset strategy.
  shared.context_.reset(eglVersion_ ? createEglContextThatReportsResets(*eglVersion_, main_.context_.get())
                                    : SDL_GL_CreateContext(sdl()));
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 0);
  // On Wayland, SDL reports success for a null window but binds nothing, so glGetString() checks the result.
  const auto canBind = [&] {
    return SDL_GL_MakeCurrent(shared.window_.get(), shared.context_.get()) == 0 &&
           glGetString(GL_VERSION) != nullptr;
  };
  // Only one thread may draw to a surface, so the context needs either none or a hidden window. The window is
  // the second choice, because on a bare console it would take over the display.
  if (!canBind())
    shared.window_.reset(SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN));
  if (!canBind())
    throw SystemError(
        "no-gl", fmt::format("Cannot create a GL context for loading shaders. SDL says: {}", SDL_GetError()));
  enter();
  return shared;
}

void Window::setTitle(const std::string& title) {
  SDL_SetWindowTitle(sdl(), printable(title, kMaxTitleLength).c_str());
}

void Window::setFullscreen(bool isFullscreen) {
  SDL_SetWindowFullscreen(sdl(), isFullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  if (!isFullscreen) SDL_SetWindowBordered(sdl(), SDL_TRUE);
}

void Window::raise() {
  SDL_SetHint(SDL_HINT_FORCE_RAISEWINDOW, "1");
  SDL_RaiseWindow(sdl());
}

void Window::cover(const SDL_Rect& bounds, bool isFullscreen) {
  setFullscreen(false);
  SDL_SetWindowBordered(sdl(), SDL_FALSE);
  SDL_SetWindowSize(sdl(), bounds.w, bounds.h);
  SDL_SetWindowPosition(sdl(), bounds.x, bounds.y);
  SDL_SetWindowAlwaysOnTop(sdl(), isFullscreen ? SDL_FALSE : SDL_TRUE);  // To cover desktop panels.
  setFullscreen(isFullscreen);
}

Point toPixel(Point at, Size units, Size pixels) {
  return {std::floor(at.x * pixels.width / units.width),
          std::floor(pixels.height - at.y * pixels.height / units.height)};
}

}  // namespace mainimage
