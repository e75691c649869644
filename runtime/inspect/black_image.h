// Answers "why is it black?" in words.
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

/// An "unbound-channel" for each channel that a pass samples and that holds nothing with that input.
[[nodiscard]] Diagnostics findEmptyChannels(const CompiledShader& compiled, const FrameInput& input);

/// A "nan-in-buffer" or a "nan-in-picture", at the line of `source` if that is known. None where the code
/// packs bits into floats, which often spell NaN.
[[nodiscard]] Diagnostics explainNan(const CompiledShader& compiled, const NanOccurrence& nan,
                                     const std::optional<Diagnostic>& source);

/// A "black-picture" that names its likely causes among `findings`, or an "alpha-below-one"; or none.
[[nodiscard]] Diagnostics explainBlackImage(const CompiledShader& compiled, const PixelStats& survey,
                                            const Diagnostics& findings);

}  // namespace mainimage
