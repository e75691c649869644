#include "runtime/media/image/image_tags.h"

#include <libexif/exif-data.h>

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

namespace mainimage {
namespace {

std::size_t bigEndian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

/// The data of a chunk that comes before the pixels; nothing if there is none, or this is no PNG.
std::optional<std::string_view> pngChunk(std::string_view bytes, std::string_view wanted) {
  if (!bytes.starts_with("\x89PNG")) return std::nullopt;
  for (std::size_t at = 8; at + 8 <= bytes.size() && bytes.substr(at + 4, 4) != "IDAT";) {
    const std::size_t length = bigEndian(bytes.substr(at, 4));
    if (bytes.substr(at + 4, 4) == wanted) return bytes.substr(at + 8, length);
    at += 12 + length;
  }
  return std::nullopt;
}

/// From 1, which is upright, to 8. `bytes` are a JPEG or its EXIF segment.
int exifOrientation(std::string_view bytes) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

}  // namespace

void applyOrientation(std::string_view bytes, Image& picture) {
  const std::optional<std::string_view> chunk = pngChunk(bytes, "eXIf");
  const int orientation = chunk ? exifOrientation(std::string("Exif\0\0", 6).append(*chunk))
                          : bytes.starts_with("\xFF\xD8") ? exifOrientation(bytes)
                                                          : 1;
  if (orientation < 2 || orientation > 8) return;
  const bool swapsAxes = orientation >= 5;
  const bool mirrorsX = orientation % 4 >= 2;
  const bool mirrorsY = orientation % 4 == 3 || orientation % 4 == 0;

  const Size size = swapsAxes ? Size{picture.size.height, picture.size.width} : picture.size;
  std::vector<std::uint8_t> texels(picture.texels.size());
  for (std::size_t y = 0; std::cmp_less(y, size.height); ++y) {
    const std::size_t row = mirrorsY ? size.height - 1 - y : y;
    for (std::size_t x = 0; std::cmp_less(x, size.width); ++x) {
      const std::size_t column = mirrorsX ? size.width - 1 - x : x;
      const std::size_t source = swapsAxes ? column * size.height + row : row * size.width + column;
      std::memcpy(&texels[4 * (y * size.width + x)], &picture.texels[4 * source], 4);
    }
  }
  picture.size = size;
  picture.texels = std::move(texels);
}

void applyPngGamma(std::string_view bytes, Image& picture) {
  const double gamma = static_cast<double>(bigEndian(pngChunk(bytes, "gAMA").value_or(""))) / 1e5;
  if (gamma == 0 || pngChunk(bytes, "sRGB")) return;

  std::array<std::uint8_t, 256> toSrgb{};
  for (int level = 0; level < 256; ++level) {
    const double light = std::pow(level / 255.0, 1 / gamma);
    toSrgb[level] =
        std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
  }
  for (std::size_t i = 0; i < picture.texels.size(); ++i) {
    if (i % 4 != 3) picture.texels[i] = toSrgb[picture.texels[i]];
  }
}

}  // namespace mainimage
