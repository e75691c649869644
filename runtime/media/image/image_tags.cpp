#include "runtime/media/image/image_tags.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "compat/media/media_format.h"

namespace mainimage {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifPrefix = "Exif\0\0"sv;

/// Works like substr(), but is empty past the end.
std::string_view slice(std::string_view bytes, std::size_t start,
                       std::size_t count = std::string_view::npos) {
  return bytes.substr(std::min(start, bytes.size()), count);
}

std::size_t bigEndian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

std::string toBigEndian(std::size_t value, int byteCount) {
  std::string bytes;
  while (byteCount-- > 0) bytes += static_cast<char>(value >> (8 * byteCount));
  return bytes;
}

/// A chunk of a PNG, a segment of a JPEG, or a box of an AVIF or HEIC file.
struct Chunk {
  std::string_view type;
  std::string_view data;
  std::string_view whole;  // This includes the header and any checksum.
};

/// Returns the chunks up to the end of the image.
std::vector<Chunk> pngChunks(std::string_view file) {
  std::vector<Chunk> chunks;
  for (file = slice(file, 8); file.size() >= 8 && (chunks.empty() || chunks.back().type != "IEND");) {
    const std::size_t length = bigEndian(file.substr(0, 4));
    chunks.push_back({file.substr(4, 4), file.substr(8, length), file.substr(0, length + 12)});
    file.remove_prefix(chunks.back().whole.size());
  }
  return chunks;
}

std::vector<Chunk> pngChunksBeforePixels(std::string_view file) {
  std::vector<Chunk> chunks = pngChunks(file);
  chunks.erase(std::ranges::find(chunks, "IDAT", &Chunk::type), chunks.end());
  return chunks;
}

/// Returns the segments between the start and end markers. A scan's `whole` includes its compressed data.
std::vector<Chunk> jpegSegments(std::string_view file) {
  // In compressed data, 0xFF is only followed by 0, by a restart marker or by more padding.
  const auto findMarker = [&](std::size_t at) {
    while ((at = file.find('\xFF', at)) != std::string_view::npos) {
      const std::size_t code = bigEndian(slice(file, at + 1, 1));
      if (code != 0 && code != 0xFF && (code < 0xD0 || code > 0xD7)) return at;
      ++at;
    }
    return file.size();
  };
  std::vector<Chunk> segments;
  for (std::size_t at = findMarker(2); at + 4 <= file.size() && file[at + 1] != '\xD9';) {
    const std::size_t length = std::max<std::size_t>(bigEndian(file.substr(at + 2, 2)), 2);
    const std::size_t next = findMarker(at + 2 + length);
    const bool isScan = file[at + 1] == '\xDA';
    segments.push_back({file.substr(at + 1, 1), file.substr(at + 4, length - 2),
                        file.substr(at, isScan ? next - at : 2 + length)});
    at = next;
  }
  return segments;
}

std::vector<Chunk> heifBoxes(std::string_view bytes) {
  std::vector<Chunk> boxes;
  for (std::size_t size = 0; bytes.size() >= 8 && (size = bigEndian(bytes.substr(0, 4))) >= 8;
       bytes = slice(bytes, size))
    boxes.push_back({bytes.substr(4, 4), bytes.substr(8, size - 8), bytes.substr(0, size)});
  return boxes;
}

/// Returns the data of the first chunk of that type, or nothing.
std::string_view dataOf(const std::vector<Chunk>& chunks, std::string_view type) {
  const auto found = std::ranges::find(chunks, type, &Chunk::type);
  return found == chunks.end() ? "" : found->data;
}

/// Returns the 16-bit value of a tag in the first directory of a TIFF file, or of EXIF data, which has the
/// same layout.
std::optional<std::size_t> tiffTag(std::string_view tiff, std::size_t tag) {
  constexpr std::size_t kEntryBytes = 12;
  const auto number = [&](std::size_t at, std::size_t count) {
    std::string bytes(slice(tiff, at, count));
    if (tiff.starts_with("II")) std::ranges::reverse(bytes);
    return bigEndian(bytes);
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0, count = number(directory, 2); i < count; ++i) {
    const std::size_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) == tag) return number(entry + 8, 2);
  }
  return std::nullopt;
}

int tiffOrientation(std::string_view tiff) {
  constexpr std::size_t kOrientation = 274;
  const std::size_t orientation = tiffTag(tiff, kOrientation).value_or(1);
  return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

std::string exifWithOnly(int orientation) {
  return std::string("MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"sv) + static_cast<char>(orientation) +
         std::string(6, '\0');
}

std::string pngWithoutMetadata(std::string_view file, int orientation) {
  constexpr std::string_view kKept =
      "IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT CgBI acTL fcTL fdAT";
  std::string result(file.substr(0, 8));
  for (const Chunk& chunk : pngChunks(file)) {
    if (kKept.find(chunk.type) != std::string_view::npos) result += chunk.whole;
    if (chunk.type != "IHDR" || orientation == 1) continue;
    const std::string exif = "eXIf" + exifWithOnly(orientation);
    result += toBigEndian(exif.size() - 4, 4) + exif +
              toBigEndian(crc32(0, reinterpret_cast<const Bytef*>(exif.data()), exif.size()), 4);
  }
  return result;
}

std::string jpegWithoutMetadata(std::string_view file, int orientation) {
  std::string result = "\xFF\xD8";
  if (orientation != 1) {
    const std::string exif = std::string(kExifPrefix) + exifWithOnly(orientation);
    result += "\xFF\xE1" + toBigEndian(exif.size() + 2, 2) + exif;
  }
  for (const Chunk& segment : jpegSegments(file)) {
    constexpr std::size_t kFirstApplicationMarker = 0xE0;
    // These three describe the colours.
    const bool isNeeded = std::ranges::any_of(std::array{"JFIF\0"sv, "Adobe\0"sv, "ICC_PROFILE\0"sv},
                                              [&](auto name) { return segment.data.starts_with(name); });
    if (bigEndian(segment.type) < kFirstApplicationMarker || isNeeded) result += segment.whole;
  }
  return result + "\xFF\xD9";
}

/// Returns the positions in "ipco", counted from 1, of the properties that an "ipma" box gives to an item.
std::vector<std::size_t> propertyNumbersOf(std::size_t item, std::string_view ipma) {
  const auto take = [&](std::size_t count) {
    return bigEndian(std::exchange(ipma, slice(ipma, count)).substr(0, count));
  };
  const std::size_t idBytes = take(1) == 0 ? 2 : 4;
  const std::size_t numberBytes = 1 + take(3) % 2;
  for (take(4); !ipma.empty();) {
    const std::size_t id = take(idBytes);
    std::vector<std::size_t> numbers(take(1));
    // The top bit only says whether the property is essential.
    for (std::size_t& number : numbers) number = take(numberBytes) % (numberBytes == 1 ? 0x80 : 0x8000);
    if (id == item) return numbers;
  }
  return {};
}

}  // namespace

int exifOrientation(std::string_view file) {
  const MediaFormat format = detectMediaFormat(file);
  if (format == MediaFormat::Tiff) return tiffOrientation(file);
  // Browsers ignore EXIF data that follows the pixels.
  if (format == MediaFormat::Png) return tiffOrientation(dataOf(pngChunksBeforePixels(file), "eXIf"));
  if (format != MediaFormat::Jpeg) return 1;
  for (const Chunk& segment : jpegSegments(file)) {
    if (segment.data.starts_with(kExifPrefix))
      return tiffOrientation(segment.data.substr(kExifPrefix.size()));
  }
  return 1;
}

bool isTiledOrJpegTiff(std::string_view file) {
  constexpr std::size_t kCompression = 259;
  constexpr std::size_t kTileWidth = 322;
  const std::size_t compression = tiffTag(file, kCompression).value_or(1);
  return tiffTag(file, kTileWidth) || compression == 6 || compression == 7;
}

void applyOrientation(int orientation, Image& image) {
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
  if (detectMediaFormat(file) != MediaFormat::Png) return;
  const std::vector<Chunk> chunks = pngChunksBeforePixels(file);
  const double gamma = static_cast<double>(bigEndian(dataOf(chunks, "gAMA"))) / 1e5;
  if (gamma == 0 || !dataOf(chunks, "sRGB").empty()) return;

  std::array<std::uint8_t, 256> toSrgb{};
  for (int level = 0; level < 256; ++level) {
    toSrgb[level] = srgbLevelOf(std::pow(level / 255.0, 1 / gamma));
  }
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    if (i % 4 != 3) image.texels[i] = toSrgb[image.texels[i]];
  }
}

std::string withoutMetadata(std::string_view file) {
  const auto rewrite = detectMediaFormat(file) == MediaFormat::Png ? pngWithoutMetadata : jpegWithoutMetadata;
  return rewrite(file, exifOrientation(file));
}

HeifLayout takeHeifLayout(std::string& file) {
  const std::vector<Chunk> meta = heifBoxes(slice(dataOf(heifBoxes(file), "meta"), 4));
  const std::vector<Chunk> iprp = heifBoxes(dataOf(meta, "iprp"));
  const std::vector<Chunk> properties = heifBoxes(dataOf(iprp, "ipco"));
  HeifLayout layout;
  for (const std::size_t number :
       propertyNumbersOf(bigEndian(slice(dataOf(meta, "pitm"), 4)), dataOf(iprp, "ipma"))) {
    if (number - 1 >= properties.size()) continue;
    const Chunk& property = properties[number - 1];
    const auto field = [&](std::size_t at, std::size_t count = 4) {
      return bigEndian(slice(property.data, at, count));
    };
    const auto side = [](std::size_t value, std::size_t divisor) {
      return static_cast<int>(std::clamp<std::size_t>(value / std::max<std::size_t>(divisor, 1), 1, 1 << 30));
    };
    if (property.type == "ispe" && !layout.size) layout.size = {side(field(4), 1), side(field(8), 1)};
    if (property.type == "clap") layout.size = {side(field(0), field(4)), side(field(8), field(12))};
    if (property.type == "irot") layout.orientations.push_back(std::array{1, 8, 3, 6}[field(0, 1) % 4]);
    if (property.type == "imir") layout.orientations.push_back(field(0, 1) % 2 == 0 ? 4 : 2);
    if (property.type == "colr" && property.data.starts_with("nclx"))
      layout.transfer = static_cast<int>(field(6, 2));
  }
  for (const Chunk& property : properties) {
    const std::string_view role = property.type == "auxC" ? slice(property.data, 4) : "";
    layout.hasAlpha |= role.starts_with("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha") ||
                       role.starts_with("urn:mpeg:hevc:2015:auxid:1");
    if (property.type == "irot" || property.type == "imir" || property.type == "clap")
      std::ranges::copy("free"sv, file.begin() + (property.type.data() - file.data()));
  }
  return layout;
}

}  // namespace mainimage
