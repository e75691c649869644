#include "tools/cli/pictures/picture_files.h"

#include "runtime/export/image_encoders.h"

namespace mainimage {

std::string encodeScreenshot(const Image& picture) {
  return encodePng(rgbaFrameOf(picture.size, picture.texels), false);
}

std::string pngFileOf(const Image& picture) {
  if (picture.channels == 4) return encodePng(rgbaFrameOf(picture.size, picture.texels), true);
  std::vector<std::uint8_t> rgba;
  for (const std::uint8_t red : picture.texels) rgba.insert(rgba.end(), {red, 0, 0, 255});
  return encodePng(rgbaFrameOf(picture.size, rgba), true);
}

std::string volumeFileOf(const Image& volume) {
  std::string file("BIN\0", 4);
  for (const int field : {volume.size.width, volume.size.height, volume.depth, volume.channels}) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(field >> shift);
  }
  return file.append(volume.texels.begin(), volume.texels.end());
}

}  // namespace mainimage
