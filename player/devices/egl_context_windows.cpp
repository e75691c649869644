#include "player/devices/window.h"

namespace mainimage {

// SDL uses WGL here, and asks for reset notifications itself.
SDL_GLContext createEglContextThatReportsResets(gl::ContextVersion /*version*/, SDL_GLContext /*shareWith*/) {
  return nullptr;
}

}  // namespace mainimage
