#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/gl/size.h"

namespace mainimage {

/// Bytes of a picture or a volume, tightly packed, with x running fastest.
struct Image {
  Size size;
  int depth = 1;
  int channels = 4;  // 1 or 4.
  std::vector<std::uint8_t> texels;

  void flipRows();
  void keepOnlyRed();
};

/// Decodes PNG, JPEG, GIF, BMP and TGA to RGBA with the top row first, as a browser would for
/// WebGL: upright, no colour profile, no premultiplied alpha. Throws InputError, which names `name`.
[[nodiscard]] Image decodeImage(std::string_view bytes, const std::string& name);

/// Decodes the site's .bin volumes. Throws InputError.
[[nodiscard]] Image decodeVolume(std::string_view bytes, const std::string& name);

}  // namespace mainimage
