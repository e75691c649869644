// Reads and removes the metadata of image files. Any `file` may be damaged or hostile.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/media/image/image.h"

namespace mainimage {

/// Returns the EXIF orientation of a JPEG, PNG or TIFF, from 1 (upright) to 8. Browsers ignore that of WebP.
[[nodiscard]] int exifOrientation(std::string_view file);

/// For these kinds of TIFF, ffmpeg gives a black image and reports no error.
[[nodiscard]] bool isTiledOrJpegTiff(std::string_view file);

/// Rotates and mirrors an RGBA image that is stored with that EXIF orientation, so that it is upright.
void applyOrientation(int orientation, Image& image);

/// Converts an RGBA image to sRGB if its `file` is a PNG that declares another gamma.
void applyPngGamma(std::string_view file, Image& image);

/// Returns a copy of a JPEG or PNG with only the data that affects its pixels. Any other metadata, and any
/// data after the image, can hold the place where a photo was taken. A JPEG that lacks its end marker gets
/// one.
[[nodiscard]] std::string withoutMetadata(std::string_view file);

/// How the main image of an AVIF or HEIC file is to be shown. Each version of ffmpeg ignores some of this.
struct HeifLayout {
  std::optional<Size> size;       // The decoded image must be cropped to this.
  std::vector<int> orientations;  // These EXIF orientations are then applied in order.
  int transfer = 0;               // This is the transfer function's number in ITU-T H.273.
  bool hasAlpha = false;
};

/// Reads the layout, and blanks the transforms in `file`, so that no decoder applies them a second time.
[[nodiscard]] HeifLayout takeHeifLayout(std::string& file);

}  // namespace mainimage
