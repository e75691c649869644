// Explains why an image is black, from what the shader's passes hold while it plays.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/render/renderer.h"

namespace mainimage {

/// Describes NaN pixels that a buffer or the image holds in at least one sample frame (see test_frames.h).
struct NanOccurrence {
  Step step;
  std::size_t frame = 0;  // It first appeared in this frame.
  int x = 0;              // This is the first such pixel in that frame, from the bottom left.
  int y = 0;
  double share = 0;  // It is the largest share of the pixels in any frame.
};

struct PixelStats {
  std::vector<NanOccurrence> nans;  // They are in order of appearance.
  bool isBlackWithoutMouse = true;  // It covers every sample frame except the one with the mouse.
  bool isBlackWithMouse = true;
  float lowest = 0;  // These bound the image's red, green and blue, ignoring NaN.
  float highest = 0;
  bool isTranslucent = false;
  bool isNeverDrawn = true;  // This is true if the shader discards every pixel.

  [[nodiscard]] bool isBlack() const { return isBlackWithoutMouse && isBlackWithMouse; }
};

/// `frames` come from testFrames(). The shader must be compiled with keepAlpha and keepFloatImage.
[[nodiscard]] PixelStats measurePixels(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                                       std::span<const FrameInput> frames);

/// Returns the share of the pixels whose colour visibly differs between two RGBA8 images of the same size.
[[nodiscard]] double shareOfChangedPixels(const std::vector<std::uint8_t>& a,
                                          const std::vector<std::uint8_t>& b);

/// Reports "nan-in-buffer" or "nan-in-picture", at the line of `source` if that is known. It reports nothing
/// for code that packs bits into floats, since those are often NaN.
[[nodiscard]] Diagnostics explainNan(const CompiledShader& compiled, const NanOccurrence& nan,
                                     const std::optional<Diagnostic>& source);

/// Reports "black-picture" with its likely causes among `findings`, or "alpha-below-one", or nothing.
[[nodiscard]] Diagnostics explainBlackImage(const CompiledShader& compiled, const PixelStats& stats,
                                            const Diagnostics& findings);

}  // namespace mainimage
