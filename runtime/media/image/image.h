// Images in memory, and the decoders for image and volume files.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/gl/size.h"

namespace mainimage {

/// The 8-bit texels of an image or a volume, tightly packed, with x varying fastest.
struct Image {
  Size size;
  int depth = 1;
  int channels = 4;  // This is 1 or 4.
  std::vector<std::uint8_t> texels;

  void flipRows();
  void keepOnlyRed();
  /// Converts sRGB colours to linear light, which loses some dark levels.
  void decodeSrgb();
};

/// One frame of a channel that changes over time.
struct LiveFrame {
  /// This is the audio texture, or a video frame with its bottom row first, and is never null. Keep the same
  /// pointer while the content is unchanged, so that the renderer can skip passes.
  std::shared_ptr<const Image> image;
  double seconds = 0;  // This is the position in the media, which becomes iChannelTime.
  std::shared_ptr<const std::vector<float>> samples;  // The mono audio that was analysed, if there was any.
};

/// Counts the pixels of one shader's images before they are decoded, because a small file can expand to
/// gigabytes. It is thread-safe.
class PixelBudget {
 public:
  /// Throws an InputError about the file `name` if a size limit is exceeded.
  void spend(Size size, const std::string& name);

 private:
  std::atomic<std::size_t> spent_ = 0;
};

/// Decodes an image file to RGBA with the top row first. Like a browser that loads a WebGL texture, it
/// applies the orientation, ignores colour profiles and does not premultiply alpha. AVIF, HEIC, TIFF and EXR
/// need ffmpeg. Throws an InputError about the file `name`.
[[nodiscard]] Image decodeImage(std::string_view bytes, const std::string& name,
                                PixelBudget* budget = nullptr);

/// Decodes Shadertoy's .bin volume format. Throws an InputError about the file `name`.
[[nodiscard]] Image decodeVolume(std::string_view bytes, const std::string& name);

/// Encodes linear light as an 8-bit sRGB level, and clips it to white.
[[nodiscard]] std::uint8_t srgbLevelOf(double light);

}  // namespace mainimage
