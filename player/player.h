#pragma once

#include <memory>

#include "player/playback.h"
#include "player/window.h"
#include "runtime/renderer.h"

namespace mainimage {

/// Plays one shader in a window, with the site's mouse, keyboard and clock.
class Player {
 public:
  Player(Window& window, std::shared_ptr<const CompiledShader> shader, double startSeconds,
         UniformValues uniforms);

  /// Returns when the user closes the window.
  void run();

 private:
  void handle(const SDL_Event& event);
  void handleKey(const SDL_KeyboardEvent& event);
  bool handleShortcut(const SDL_Keysym& key);
  void drawFrame();

  Window& window_;
  Renderer renderer_;
  Playback playback_;
  UniformValues uniforms_;
  Mouse mouse_;
  Keyboard keyboard_;
  bool wantsFrame_ = true;  // Even if paused.
  bool wantsPresenting_ = true;
  bool isStill_ = false;
  bool isClosing_ = false;
};

}  // namespace mainimage
