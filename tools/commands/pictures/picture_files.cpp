#include "tools/commands/pictures/picture_files.h"

#include "tools/export/picture_encoders.h"

namespace mainimage {

std::string encodeScreenshot(const Picture& picture) {
  Frame frame{.size = picture.size};
  const std::size_t rowBytes = picture.size.width * std::size_t{4};
  for (int y = 0; y < picture.size.height; ++y)
    frame.rows.push_back(std::span(picture.texels).subspan(y * rowBytes, rowBytes));
  return encodePng(frame, false);
}

}  // namespace mainimage
