#pragma once

#include <memory>

#include "player/kiosk/stage/act.h"
#include "player/window.h"
#include "runtime/media/picture.h"

namespace mainimage {
class Gui;
}

namespace mainimage::kiosk {

/// Puts a frame together in the window's back buffer.
class Compositor {
 public:
  struct Layers {
    const Act* below = nullptr;  // Black if there is none.
    const Act* above = nullptr;
    double aboveOpacity = 1;
    double captionOpacity = 0;  // Of the credit of `above`.
  };

  explicit Compositor(const Window& window);
  ~Compositor();

  void draw(const Layers& layers);
  /// What has been drawn, with the top row first.
  [[nodiscard]] Picture capture() const;

 private:
  void drawCaption(const std::string& title, const std::string& author, double opacity);

  const Window& window_;
  gl::Canvas canvas_;
  std::unique_ptr<Gui> gui_;
};

}  // namespace mainimage::kiosk
