#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "player/devices/window.h"

namespace mainimage {

SDL_GLContext createEglContextThatReportsResets(gl::ContextVersion version, SDL_GLContext shareWith) {
  EGLDisplay display = eglGetCurrentDisplay();
  std::array<EGLint, 3> sameConfig = {EGL_CONFIG_ID, 0, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglQueryContext(display, eglGetCurrentContext(), EGL_CONFIG_ID, &sameConfig[1]) != EGL_TRUE ||
      eglChooseConfig(display, sameConfig.data(), &config, 1, &count) != EGL_TRUE)
    return nullptr;
  const EGLint strategy = version.api == GlApi::Es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                                   : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
  const std::array attributes = {
      EGL_CONTEXT_MAJOR_VERSION, version.major, EGL_CONTEXT_MINOR_VERSION, version.minor, strategy,
      EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
  return eglCreateContext(display, config, shareWith, attributes.data());
}

}  // namespace mainimage
