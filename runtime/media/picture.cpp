#include "runtime/media/picture.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"

namespace mainimage {
namespace {

[[noreturn]] void failToDecode(const std::string& name, const std::string& reason) {
  throw InputError("bad-media", fmt::format("cannot decode {}: {}", name, reason));
}

void checkPictureSize(Size size, const std::string& name) {
  if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= limits::kPictureSide)
    return;
  failToDecode(name, fmt::format("it is {}x{}, and the limit is {} a side", size.width, size.height,
                                 limits::kPictureSide));
}

// Browsers use libjpeg-turbo. stb_image is up to 3 levels away from it, which a shader can magnify.
Picture decodeJpeg(const unsigned char* bytes, std::size_t length, const std::string& name) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  Picture picture;
  auto& [width, height] = picture.size;
  int subsampling = 0;
  int colorSpace = 0;
  const auto check = [&](int status) {
    if (status != 0) failToDecode(name, tjGetErrorStr2(decoder.get()));
  };
  check(tjDecompressHeader3(decoder.get(), bytes, length, &width, &height, &subsampling, &colorSpace));
  checkPictureSize(picture.size, name);
  picture.texels.resize(picture.size.area() * 4);
  check(tjDecompress2(decoder.get(), bytes, length, picture.texels.data(), width, 0, height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS));
  return picture;
}

}  // namespace

void Picture::flipRows() {
  const std::ptrdiff_t rowBytes = static_cast<std::ptrdiff_t>(size.width) * channels;
  for (int row = 0; row < size.height / 2; ++row) {
    const auto top = texels.begin() + row * rowBytes;
    std::swap_ranges(top, top + rowBytes, texels.begin() + (size.height - 1 - row) * rowBytes);
  }
}

void Picture::keepOnlyRed() {
  const std::size_t count = texels.size() / channels;
  for (std::size_t i = 0; i < count; ++i) texels[i] = texels[i * channels];
  texels.resize(count);
  channels = 1;
}

Picture decodePicture(std::string_view bytes, const std::string& name) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (bytes.starts_with("\xFF\xD8")) return decodeJpeg(data, bytes.size(), name);

  const int length = static_cast<int>(bytes.size());
  Picture picture;
  auto& [width, height] = picture.size;
  if (stbi_info_from_memory(data, length, &width, &height, nullptr) == 0) {
    failToDecode(name, "it is not a PNG, JPEG, GIF, BMP or TGA picture");
  }
  checkPictureSize(picture.size, name);
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(data, length, &width, &height, nullptr, 4), stbi_image_free);
  if (!texels) failToDecode(name, "the picture is damaged or cut short");
  picture.texels.assign(texels.get(), texels.get() + picture.size.area() * 4);
  return picture;
}

void applyPngGamma(std::string_view bytes, Picture& picture) {
  const std::string_view header = bytes.substr(0, bytes.find("IDAT"));
  const std::size_t chunk = header.find(std::string_view("\0\0\0\4gAMA", 8));
  if (!bytes.starts_with("\x89PNG") || chunk == std::string_view::npos ||
      header.find("sRGB") != std::string_view::npos)
    return;
  double gamma = 0;
  for (const unsigned char byte : header.substr(chunk + 8, 4)) gamma = 256 * gamma + byte / 1e5;
  if (gamma == 0) return;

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

Picture decodeVolume(std::string_view bytes, const std::string& name) {
  constexpr std::uint32_t kLongestSide = 2048;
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
  if (shortest < 1 || longest > kLongestSide)
    failToDecode(name, fmt::format("a volume's sides must be 1 to {}", kLongestSide));
  Picture volume = {{static_cast<int>(header.width), static_cast<int>(header.height)},
                    static_cast<int>(header.depth),
                    header.channels};
  const std::size_t length = volume.size.area() * volume.depth * volume.channels;
  if (bytes.size() < length) failToDecode(name, "the volume is cut short");
  volume.texels.assign(bytes.begin(), bytes.begin() + length);
  return volume;
}

}  // namespace mainimage
