// What a shader's passes hold as it plays, as far as that tells why a picture is black.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/render/renderer.h"

namespace mainimage {

/// NaN in a buffer or in the picture that is there at some moment of the tour.
struct NanOccurrence {
  Step step;
  std::size_t frame = 0;  // Since when it has been there.
  int x = 0;              // Its first pixel then, from the bottom left.
  int y = 0;
  double share = 0;  // Of the pixels, at its worst.
};

struct PixelStats {
  std::vector<NanOccurrence> nans;  // In the order in which they came.
  bool isBlackUntouched = true;     // At every moment but the one with the mouse.
  bool isBlackWithMouse = true;
  float lowest = 0;  // Of the picture's red, green and blue, where they are numbers.
  float highest = 0;
  bool isTranslucent = false;
  bool isNeverDrawn = true;  // Every pixel discards.

  [[nodiscard]] bool isBlack() const { return isBlackUntouched && isBlackWithMouse; }
};

/// `frames` is a tour. The shader must be compiled with keepAlpha and keepFloatImage.
[[nodiscard]] PixelStats measurePixels(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                                       std::span<const FrameInput> frames);

}  // namespace mainimage
