#pragma once

#include <array>
#include <optional>

#include "player/ui/texture_probe.h"
#include "runtime/render/renderer.h"

namespace mainimage::kiosk {

/// Detects that NaN has blanked a feedback shader's image. Many healthy shaders keep NaN where it never
/// shows, so it counts only if it is everywhere or spreading, and if the image is one flat colour in those
/// places.
class NanDetector {
 public:
  /// Samples a grid of points. `probe` must belong to the renderer's context.
  [[nodiscard]] bool isBlankedByNan(Renderer& renderer, TextureProbe& probe);

 private:
  std::array<std::optional<double>, kBufferCount> lowestShares_;  // The least NaN seen in each buffer.
};

}  // namespace mainimage::kiosk
