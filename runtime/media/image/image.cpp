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
#include "runtime/media/image/image_tags.h"
#include "runtime/media/image/pixel_budget.h"

namespace mainimage {
namespace {

[[noreturn]] void failToDecode(const std::string& name, const std::string& reason) {
  throw InputError("bad-media", fmt::format("cannot decode {}: {}", name, reason));
}

// Some webcams and phones earn these warnings. No pixel is lost, and browsers show the picture.
bool isHarmless(std::string_view complaint) {
  return std::ranges::any_of(
      std::array{"extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision"},
      [&](const char* words) { return complaint.find(words) != std::string_view::npos; });
}

// A JPEG stores its four inks inverted.
void convertInks(Image& picture) {
  for (auto texel = picture.texels.begin(); texel != picture.texels.end(); texel += 4) {
    for (int i = 0; i < 3; ++i) texel[i] = texel[i] * texel[3] / 255;
    texel[3] = 255;
  }
}

// Browsers use libjpeg-turbo. stb_image is up to 3 levels away from it, which a shader can magnify.
Image decodeJpeg(const unsigned char* bytes, std::size_t length, const std::string& name,
                 PixelBudget& budget) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  Image picture;
  auto& [width, height] = picture.size;
  int subsampling = 0;
  int colorSpace = 0;
  const auto check = [&](int status) {
    if (status != 0 && !isHarmless(tjGetErrorStr2(decoder.get())))
      failToDecode(name, tjGetErrorStr2(decoder.get()));
  };
  check(tjDecompressHeader3(decoder.get(), bytes, length, &width, &height, &subsampling, &colorSpace));
  budget.spend(picture.size, name);
  picture.texels.resize(picture.size.area() * 4);
  const bool isInk = colorSpace == TJCS_CMYK || colorSpace == TJCS_YCCK;
  check(tjDecompress2(decoder.get(), bytes, length, picture.texels.data(), width, 0, height,
                      isInk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
  if (isInk) convertInks(picture);
  return picture;
}

Image decodeWithStb(const unsigned char* bytes, std::size_t length, const std::string& name,
                    PixelBudget& budget) {
  Image picture;
  auto& [width, height] = picture.size;
  if (stbi_info_from_memory(bytes, static_cast<int>(length), &width, &height, nullptr) == 0) {
    // The library gives no size for a PNG of over a gigabyte.
    failToDecode(name, fmt::format("it is not a PNG, JPEG, GIF, BMP or TGA picture of at most {} a side",
                                   limits::kMaxImageSize));
  }
  // A BMP whose top row comes first states a negative height.
  if (height != INT_MIN) height = std::abs(height);
  budget.spend(picture.size, name);
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(bytes, static_cast<int>(length), &width, &height, nullptr, 4), stbi_image_free);
  if (!texels) failToDecode(name, "the picture is damaged or cut short");
  picture.texels.assign(texels.get(), texels.get() + picture.size.area() * 4);
  return picture;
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
    failToDecode(name, fmt::format("it is {}x{}, and the limit is {} a side", size.width, size.height,
                                   limits::kMaxImageSize));
  }
  if ((spent_ += size.area()) > limits::kMaxShaderPixels)
    failToDecode(name, fmt::format("the shader's pictures together are over the limit of {} pixels",
                                   limits::kMaxShaderPixels));
}

Image decodeImage(std::string_view bytes, const std::string& name) {
  PixelBudget budget;
  return decodeImage(bytes, name, budget);
}

Image decodeImage(std::string_view bytes, const std::string& name, PixelBudget& budget) {
  const auto decode = bytes.starts_with("\xFF\xD8") ? decodeJpeg : decodeWithStb;
  Image picture = decode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), name, budget);
  applyOrientation(bytes, picture);
  return picture;
}

Image decodeVolume(std::string_view bytes, const std::string& name) {
  constexpr std::uint32_t kMaxSide = 2048;
  struct {
    std::uint32_t magic, width, height, depth;
    std::uint8_t channels, layout;
    std::uint16_t format;
  } header{};
  if (bytes.size() < sizeof header) failToDecode(name, "it is too short for a volume");
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);

  if (header.format != 0 || (header.channels != 1 && header.channels != 4)) {
    failToDecode(name, "a volume must hold bytes, in 1 or 4 channels");
  }
  const auto [shortest, longest] = std::minmax({header.width, header.height, header.depth});
  if (shortest < 1 || longest > kMaxSide)
    failToDecode(name, fmt::format("a volume's sides must be 1 to {}", kMaxSide));
  Image volume = {{static_cast<int>(header.width), static_cast<int>(header.height)},
                  static_cast<int>(header.depth),
                  header.channels};
  const std::size_t length = volume.size.area() * volume.depth * volume.channels;
  if (bytes.size() < length) failToDecode(name, "the volume is cut short");
  volume.texels.assign(bytes.begin(), bytes.begin() + length);
  return volume;
}

}  // namespace mainimage
