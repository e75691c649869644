#include "runtime/media/image/image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/demux.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"
#include "compat/media/media_format.h"
#include "compat/os/temporary_file.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/image/image.h"
#include "runtime/media/image/image_tags.h"

namespace mainimage {
namespace {

constexpr const char* kDamagedImage = "The image is damaged or truncated.";
constexpr const char* kNeedsNewerFfmpeg =
    "It is damaged, or the installed ffmpeg cannot read all of it. Install a newer ffmpeg, or convert the "
    "image to PNG.";

const unsigned char* unsignedData(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

[[noreturn]] void failToDecode(const std::string& name, const std::string& reason) {
  throw InputError("bad-media", fmt::format("Cannot decode {}. {}", name, reason));
}

// Some webcams and phones write files that cause these warnings. No pixels are lost, and browsers show the
// image. The last one only means that TurboJPEG has no name for a subsampling such as 4:1:0.
bool isHarmless(std::string_view warning) {
  return std::ranges::any_of(
      std::array{"extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision",
                 "Could not determine subsampling"},
      [&](const char* arguments) { return warning.find(arguments) != std::string_view::npos; });
}

// JPEG stores CMYK values inverted.
void convertCmyk(Image& image) {
  for (auto texel = image.texels.begin(); texel != image.texels.end(); texel += 4) {
    for (int i = 0; i < 3; ++i) texel[i] = texel[i] * texel[3] / 255;
    texel[3] = 255;
  }
}

// Browsers use libjpeg-turbo. The result of stb_image differs by up to 3 levels, which a shader can amplify.
Image decodeJpeg(std::string_view bytes, const std::string& name, PixelBudget& budget) {
  // An end marker is appended, so that a file that lacks only that marker decodes. A file with missing pixel
  // data still fails.
  const std::string file = std::string(bytes) + "\xFF\xD9";
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  Image image;
  auto& [width, height] = image.size;
  int subsampling = 0;
  int colorSpace = 0;
  const auto check = [&](int status) {
    if (status != 0 && !isHarmless(tjGetErrorStr2(decoder.get())))
      failToDecode(name, fmt::format("The JPEG decoder says: {}.", tjGetErrorStr2(decoder.get())));
  };
  check(tjDecompressHeader3(decoder.get(), unsignedData(file), file.size(), &width, &height, &subsampling,
                            &colorSpace));
  budget.spend(image.size, name);
  image.texels.resize(image.size.area() * 4);
  const bool isCmyk = colorSpace == TJCS_CMYK || colorSpace == TJCS_YCCK;
  check(tjDecompress2(decoder.get(), unsignedData(file), file.size(), image.texels.data(), width, 0, height,
                      isCmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
  if (isCmyk) convertCmyk(image);
  return image;
}

Image decodeWithStb(std::string_view bytes, const std::string& name, PixelBudget& budget) {
  const unsigned char* data = unsignedData(bytes);
  const int length = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  Image image;
  auto& [width, height] = image.size;
  if (stbi_info_from_memory(data, length, &width, &height, nullptr) == 0) {
    // The library also fails here for a PNG that would decode to more than a gigabyte.
    failToDecode(name, fmt::format("It is not a PNG, JPEG, WebP, GIF, AVIF, HEIC, TIFF, BMP, TGA, HDR or EXR "
                                   "image of at most {} pixels per side.",
                                   limits::kMaxImageSize));
  }
  // A BMP that stores its top row first declares a negative height.
  if (height != INT_MIN) height = std::abs(height);
  budget.spend(image.size, name);
  if (detectMediaFormat(bytes) == MediaFormat::Radiance) {
    const std::unique_ptr<float, void (*)(void*)> light(
        stbi_loadf_from_memory(data, length, &width, &height, nullptr, 4), stbi_image_free);
    if (!light) failToDecode(name, kDamagedImage);
    image.texels.resize(image.size.area() * 4);
    std::transform(light.get(), light.get() + image.texels.size(), image.texels.begin(), srgbLevelOf);
    return image;
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(data, length, &width, &height, nullptr, 4), stbi_image_free);
  if (!texels) failToDecode(name, kDamagedImage);
  image.texels.assign(texels.get(), texels.get() + image.size.area() * 4);
  return image;
}

// The decoder for animations also reads still images, and gives the first frame of either.
Image decodeWebp(std::string_view bytes, const std::string& name, PixelBudget& budget) {
  const WebPData file = {unsignedData(bytes), bytes.size()};
  Image image;
  if (WebPGetInfo(file.bytes, file.size, &image.size.width, &image.size.height) == 0)
    failToDecode(name, kDamagedImage);
  budget.spend(image.size, name);
  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(
      WebPAnimDecoderNew(&file, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info{};
  std::uint8_t* texels = nullptr;
  int milliseconds = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 ||
      WebPAnimDecoderGetNext(decoder.get(), &texels, &milliseconds) == 0)
    failToDecode(name, kDamagedImage);
  image.size = {static_cast<int>(info.canvas_width), static_cast<int>(info.canvas_height)};
  image.texels.assign(texels, texels + image.size.area() * 4);
  return image;
}

/// Has ffmpeg convert the file to PNG, through the filter graph `filters` unless that is empty.
Image decodeWithFfmpeg(std::string bytes, const std::string& filters, const std::string& name,
                       PixelBudget& budget) {
  const EmbeddedFile file(std::move(bytes));
  FfmpegInput::Arguments options = {"-sws_flags",
                                    "bilinear+accurate_rnd+full_chroma_int",
                                    "-frames:v",
                                    "1",
                                    "-pix_fmt",
                                    "rgba",
                                    "-c:v",
                                    "png",
                                    "-compression_level",
                                    "0",
                                    "-f",
                                    "image2pipe",
                                    "pipe:1"};
  if (!filters.empty()) options.insert(options.begin(), {"-filter_complex", filters});
  std::string png;
  try {
    png = FfmpegInput{file.path(), name}.convert(
        {"-noautorotate", "-max_pixels", std::to_string(limits::kMaxShaderPixels)}, options);
  } catch (const InputError&) {  // The message below fits an image better than ffmpeg's does.
  }
  if (png.empty()) failToDecode(name, kNeedsNewerFfmpeg);
  return decodeWithStb(png, name, budget);
}

Image decodeHeif(std::string file, const std::string& name, PixelBudget& budget) {
  constexpr int kPq = 16;
  constexpr int kHlg = 18;
  const HeifLayout layout = takeHeifLayout(file);
  const bool isHdr = layout.transfer == kPq || layout.transfer == kHlg;
  std::string filters = isHdr ? toneMapFilters(layout.transfer == kPq) : "";
  // The alpha is a second image, which ffmpeg does not merge by itself.
  if (layout.hasAlpha)
    filters = fmt::format("[0:v:0]{}[color];[color][0:v:1]alphamerge", isHdr ? filters : "format=rgba");
  const Image padded = decodeWithFfmpeg(std::move(file), filters, name, budget);

  // An older ffmpeg gives only one tile of an image that is made of several.
  Image image = {layout.size.value_or(padded.size)};
  if (image.size.width > padded.size.width || image.size.height > padded.size.height)
    failToDecode(name, kNeedsNewerFfmpeg);
  for (std::ptrdiff_t y = 0; y < image.size.height; ++y) {
    const auto row = padded.texels.begin() + 4 * y * padded.size.width;
    image.texels.insert(image.texels.end(), row, row + std::ptrdiff_t{4} * image.size.width);
  }
  for (const int orientation : layout.orientations) applyOrientation(orientation, image);
  return image;
}

Image decodeAsStored(std::string_view bytes, const std::string& name, PixelBudget& budget) {
  switch (detectMediaFormat(bytes)) {
    case MediaFormat::Jpeg: return decodeJpeg(bytes, name, budget);
    case MediaFormat::WebP: return decodeWebp(bytes, name, budget);
    case MediaFormat::Heif: return decodeHeif(std::string(bytes), name, budget);
    case MediaFormat::Tiff:
      if (isTiledOrJpegTiff(bytes))
        failToDecode(name, "A TIFF with tiles or JPEG compression is not supported. Convert it to PNG.");
      return decodeWithFfmpeg(std::string(bytes), "", name, budget);
    case MediaFormat::Exr: return decodeWithFfmpeg(std::string(bytes), linearToSrgbFilters(), name, budget);
    default: return decodeWithStb(bytes, name, budget);
  }
}

}  // namespace

void Image::flipRows() {
  const std::ptrdiff_t rowBytes = static_cast<std::ptrdiff_t>(size.width) * channels;
  for (int row = 0; row < size.height / 2; ++row) {
    const auto top = texels.begin() + row * rowBytes;
    std::swap_ranges(top, top + rowBytes, texels.begin() + (size.height - 1 - row) * rowBytes);
  }
}

void Image::decodeSrgb() {
  std::array<std::uint8_t, 256> linear{};
  for (int level = 0; level < std::ssize(linear); ++level) {
    const double encoded = level / 255.0;
    const double light = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    linear[level] = static_cast<std::uint8_t>(std::lround(255 * light));
  }
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = i % 4 == 3 ? texels[i] : linear[texels[i]];
}

void Image::keepOnlyRed() {
  const std::size_t count = texels.size() / channels;
  for (std::size_t i = 0; i < count; ++i) texels[i] = texels[i * channels];
  texels.resize(count);
  channels = 1;
}

void PixelBudget::spend(Size size, const std::string& name) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > limits::kMaxImageSize) {
    failToDecode(name, fmt::format("It is {}x{}, and the limit is {} pixels per side.", size.width,
                                   size.height, limits::kMaxImageSize));
  }
  if ((spent_ += size.area()) > limits::kMaxShaderPixels)
    failToDecode(name, fmt::format("Together, the shader's images exceed the limit of {} pixels.",
                                   limits::kMaxShaderPixels));
}

Image decodeImage(std::string_view bytes, const std::string& name, PixelBudget* budget) {
  PixelBudget ownBudget;
  Image image = decodeAsStored(bytes, name, budget != nullptr ? *budget : ownBudget);
  applyOrientation(exifOrientation(bytes), image);
  return image;
}

std::uint8_t srgbLevelOf(double light) {
  if (!(light > 0)) return 0;
  return std::lround(
      255 * std::min(light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055, 1.0));
}

Image decodeVolume(std::string_view bytes, const std::string& name) {
  constexpr std::uint32_t kMaxSide = 2048;
  struct {
    std::uint32_t magic, width, height, depth;
    std::uint8_t channels, layout;
    std::uint16_t format;
  } header{};
  if (bytes.size() < sizeof header) failToDecode(name, "It is too short to be a volume.");
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);

  if (header.format != 0 || (header.channels != 1 && header.channels != 4)) {
    failToDecode(name, "A volume must have 1 or 4 channels of 8 bits.");
  }
  const auto [shortest, longest] = std::minmax({header.width, header.height, header.depth});
  if (shortest < 1 || longest > kMaxSide)
    failToDecode(name, fmt::format("Each side of a volume must be 1 to {} texels.", kMaxSide));
  Image volume = {{static_cast<int>(header.width), static_cast<int>(header.height)},
                  static_cast<int>(header.depth),
                  header.channels};
  const std::size_t length = volume.size.area() * volume.depth * volume.channels;
  if (bytes.size() < length) failToDecode(name, "The volume is truncated.");
  volume.texels.assign(bytes.begin(), bytes.begin() + length);
  return volume;
}

}  // namespace mainimage
