#pragma once

#include <array>
#include <optional>

#include "player/ui/texture_probe.h"
#include "runtime/render/renderer.h"

namespace mainimage::kiosk {

/// Notices when NaN has eaten a feedback shader's picture. Many healthy shaders keep NaN in places that they
/// never show, so it counts only if it is everywhere or spreading, and if the picture is blank where it is.
class NanDetector {
 public:
  /// Looks at a grid of points. `probe` must be of the renderer's context.
  [[nodiscard]] bool isBlankedByNan(Renderer& renderer, TextureProbe& probe);

 private:
  std::array<std::optional<double>, kBufferCount> firstShares_;
};

}  // namespace mainimage::kiosk
