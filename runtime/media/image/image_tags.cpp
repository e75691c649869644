#include <libexif/exif-data.h>

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/media/image/image.h"

namespace mainimage {
namespace {

std::size_t bigEndian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

/// Returns the data of a PNG chunk that precedes the pixels, or nothing if there is no such chunk.
std::optional<std::string_view> pngChunk(std::string_view file, std::string_view type) {
  if (!file.starts_with("\x89PNG")) return std::nullopt;
  for (std::size_t at = 8; at + 8 <= file.size() && file.substr(at + 4, 4) != "IDAT";) {
    const std::size_t length = bigEndian(file.substr(at, 4));
    if (file.substr(at + 4, 4) == type) return file.substr(at + 8, length);
    at += 12 + length;
  }
  return std::nullopt;
}

/// Returns the EXIF orientation from 1 (upright) to 8. `file` is a JPEG or just its EXIF segment.
int exifOrientation(std::string_view file) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(file.data()), file.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

}  // namespace

void applyOrientation(std::string_view file, Image& image) {
  const std::optional<std::string_view> chunk = pngChunk(file, "eXIf");
  const int orientation = chunk ? exifOrientation(std::string("Exif\0\0", 6).append(*chunk))
                          : file.starts_with("\xFF\xD8") ? exifOrientation(file)
                                                         : 1;
  if (orientation < 2 || orientation > 8) return;
  const bool swapsAxes = orientation >= 5;
  const bool mirrorsX = orientation % 4 >= 2;
  const bool mirrorsY = orientation % 4 == 3 || orientation % 4 == 0;

  const Size size = swapsAxes ? Size{image.size.height, image.size.width} : image.size;
  std::vector<std::uint8_t> texels(image.texels.size());
  for (std::size_t y = 0; std::cmp_less(y, size.height); ++y) {
    const std::size_t row = mirrorsY ? size.height - 1 - y : y;
    for (std::size_t x = 0; std::cmp_less(x, size.width); ++x) {
      const std::size_t column = mirrorsX ? size.width - 1 - x : x;
      const std::size_t source = swapsAxes ? column * size.height + row : row * size.width + column;
      std::memcpy(&texels[4 * (y * size.width + x)], &image.texels[4 * source], 4);
    }
  }
  image.size = size;
  image.texels = std::move(texels);
}

void applyPngGamma(std::string_view file, Image& image) {
  const double gamma = static_cast<double>(bigEndian(pngChunk(file, "gAMA").value_or(""))) / 1e5;
  if (gamma == 0 || pngChunk(file, "sRGB")) return;

  std::array<std::uint8_t, 256> toSrgb{};
  for (int level = 0; level < 256; ++level) {
    const double light = std::pow(level / 255.0, 1 / gamma);
    toSrgb[level] =
        std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
  }
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    if (i % 4 != 3) image.texels[i] = toSrgb[image.texels[i]];
  }
}

}  // namespace mainimage
