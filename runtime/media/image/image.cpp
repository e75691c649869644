#include "runtime/media/image/image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"
#include "runtime/media/image/image.h"

namespace mainimage {
namespace {

[[noreturn]] void failToDecode(const std::string& name, const std::string& reason) {
  throw InputError("bad-media", fmt::format("Cannot decode {}. {}", name, reason));
}

// Some webcams and phones write files that cause these warnings. No pixels are lost, and browsers show the
// image.
bool isHarmless(std::string_view warning) {
  return std::ranges::any_of(
      std::array{"extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision"},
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
Image decodeJpeg(const unsigned char* bytes, std::size_t length, const std::string& name,
                 PixelBudget& budget) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  Image image;
  auto& [width, height] = image.size;
  int subsampling = 0;
  int colorSpace = 0;
  const auto check = [&](int status) {
    if (status != 0 && !isHarmless(tjGetErrorStr2(decoder.get())))
      failToDecode(name, fmt::format("The JPEG decoder says: {}.", tjGetErrorStr2(decoder.get())));
  };
  check(tjDecompressHeader3(decoder.get(), bytes, length, &width, &height, &subsampling, &colorSpace));
  budget.spend(image.size, name);
  image.texels.resize(image.size.area() * 4);
  const bool isCmyk = colorSpace == TJCS_CMYK || colorSpace == TJCS_YCCK;
  check(tjDecompress2(decoder.get(), bytes, length, image.texels.data(), width, 0, height,
                      isCmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
  if (isCmyk) convertCmyk(image);
  return image;
}

Image decodeWithStb(const unsigned char* bytes, std::size_t length, const std::string& name,
                    PixelBudget& budget) {
  Image image;
  auto& [width, height] = image.size;
  if (stbi_info_from_memory(bytes, static_cast<int>(length), &width, &height, nullptr) == 0) {
    // The library also fails here for a PNG that would decode to more than a gigabyte.
    failToDecode(name,
                 fmt::format("It is not a PNG, JPEG, GIF, BMP or TGA image of at most {} pixels per side.",
                             limits::kMaxImageSize));
  }
  // A BMP that stores its top row first declares a negative height.
  if (height != INT_MIN) height = std::abs(height);
  budget.spend(image.size, name);
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(bytes, static_cast<int>(length), &width, &height, nullptr, 4), stbi_image_free);
  if (!texels) failToDecode(name, "The image is damaged or truncated.");
  image.texels.assign(texels.get(), texels.get() + image.size.area() * 4);
  return image;
}

}  // namespace

void Image::flipRows() {
  const std::ptrdiff_t rowBytes = static_cast<std::ptrdiff_t>(size.width) * channels;
  for (int row = 0; row < size.height / 2; ++row) {
    const auto top = texels.begin() + row * rowBytes;
    std::swap_ranges(top, top + rowBytes, texels.begin() + (size.height - 1 - row) * rowBytes);
  }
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
  const auto decode = bytes.starts_with("\xFF\xD8") ? decodeJpeg : decodeWithStb;
  Image image = decode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), name,
                       budget != nullptr ? *budget : ownBudget);
  applyOrientation(bytes, image);
  return image;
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
