#pragma once

#include <functional>
#include <optional>
#include <string>

#include "player/kiosk/renderer/preloader.h"

namespace mainimage::kiosk {

struct KioskRendererOptions {
  std::string display = "1";       // See placeOn().
  std::optional<Size> windowSize;  // Nothing to fill the display.
  gl::ApiChoice flavour = gl::ApiChoice::Auto;
  bool allowsChords = true;
  /// Called once the context is there.
  std::function<LoadingOptions(const gl::Device& device)> loading;
};

/// The renderer: opens the window, and does as the supervisor says through `socket` until that hangs up.
/// It decides nothing about the show, so it can be killed at any moment. Throws Error when it cannot go on.
void runKioskRenderer(const KioskRendererOptions& options, int socket);

}  // namespace mainimage::kiosk
