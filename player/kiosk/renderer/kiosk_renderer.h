#pragma once

#include <functional>
#include <optional>
#include <string>

#include "player/kiosk/renderer/preloader.h"

namespace mainimage::kiosk {

struct KioskRendererOptions {
  std::string display = "1";       // See placeOn().
  std::optional<Size> windowSize;  // Without one, the window fills the display.
  gl::ApiChoice api = gl::ApiChoice::Auto;
  bool allowsShortcuts = true;
  /// This is called once the GL context exists.
  std::function<LoadingOptions(const gl::Device& device)> loading;
};

/// Opens the window and executes the supervisor's commands until the connection closes or an error is fatal.
/// The renderer decides nothing and stores nothing, so it can be killed at any moment.
void runKioskRenderer(const KioskRendererOptions& options);

}  // namespace mainimage::kiosk
