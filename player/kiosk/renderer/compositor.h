#pragma once

#include "player/devices/window.h"
#include "player/kiosk/renderer/active_shader.h"
#include "player/ui/gui.h"
#include "runtime/media/image/image.h"

namespace mainimage::kiosk {

/// Blends two shaders and the caption into the window's back buffer.
class Compositor {
 public:
  struct Layers {
    const ActiveShader* below = nullptr;  // Black if there is none.
    const ActiveShader* above = nullptr;
    double aboveOpacity = 1;
    double captionOpacity = 0;  // The caption shows the credit of `above`.
  };

  explicit Compositor(const Window& window);

  void draw(const Layers& layers);
  /// Reads the back buffer, top row first.
  [[nodiscard]] Image capture() const;

 private:
  void drawCaption(const std::string& title, const std::string& author, double opacity);

  const Window& window_;
  gl::Canvas canvas_;
  Gui gui_;
};

}  // namespace mainimage::kiosk
