#pragma once

#include <array>
#include <optional>

#include "player/ui/texture_probe.h"
#include "runtime/render/renderer.h"

namespace mainimage::kiosk {

/// Detects that NaN has blanked a feedback shader's image. Many working shaders have harmless NaN texels, so
/// NaN counts only if it fills a buffer or is spreading, and the image is one flat colour at those texels.
class NanDetector {
 public:
  /// Samples a grid of points. `probe` must belong to the renderer's context.
  [[nodiscard]] bool isBlankedByNan(Renderer& renderer, TextureProbe& probe);

 private:
  std::array<std::optional<double>, kMaxBuffers> lowestShares_;  // Each buffer's lowest NaN fraction.
};

}  // namespace mainimage::kiosk
