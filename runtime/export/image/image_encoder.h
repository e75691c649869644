// The encoders take an image a few rows at a time, so that it need not fit in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compat/formats/port/port_helpers.h"
#include "runtime/media/image/image.h"

namespace mainimage {

using Row = std::span<const std::uint8_t>;

struct ImageHeader {
  Size size;
  int depth = 8;  // The bits of each sample in the file. Rows are RGBA bytes for 8, and RGBA floats for more.
  bool hasAlpha = false;
  bool isSrgb = false;  // A texture's texels may not be colours.
  bool isEquirect = false;
  int jpegQuality = 92;
  std::optional<double> dpi;
  std::string comment;  // It is stored near the start of the file.
  Credit credit;
};

/// Throws SystemError if it cannot encode. The caller checks the stream, which must outlive this.
class ImageEncoder {
 public:
  virtual ~ImageEncoder() = default;

  /// Takes the next rows, from the top. The last row completes the file.
  virtual void addRows(std::span<const Row> rows) = 0;
};

[[nodiscard]] std::unique_ptr<ImageEncoder> startPng(const ImageHeader& header, std::ostream& file);
[[nodiscard]] std::unique_ptr<ImageEncoder> startJpeg(const ImageHeader& header, std::ostream& file);
[[nodiscard]] std::unique_ptr<ImageEncoder> startExr(const ImageHeader& header, std::ostream& file);

/// These take an image with its top row first. A single channel becomes red, which is how a shader samples
/// it.
[[nodiscard]] std::string encodePng(const Image& image, bool withAlpha = false);
[[nodiscard]] std::string encodeJpeg(const Image& image, int quality);

/// Clamps and rounds a row of floats, as a 16-bit render target would.
[[nodiscard]] std::vector<std::uint16_t> toSixteenBits(Row floats);

/// Returns the lowest `bytes` bytes of `value`, the most significant first.
[[nodiscard]] std::string bigEndian(std::uint32_t value, int bytes = 4);

/// Returns the XMP packet by which viewers recognise a 360-degree image.
[[nodiscard]] std::string panoramaXmp(Size size);

}  // namespace mainimage
