#pragma once

#include <atomic>
#include <string>

#include "runtime/media/image/image.h"

namespace mainimage {

/// Counts the pixels of one shader's pictures before they are decoded, since a small file can hold
/// gigabytes. Threads may share one.
class PixelBudget {
 public:
  /// Throws InputError, which names `name`, past limits::kMaxImageSize or limits::kMaxShaderPixels.
  void spend(Size size, const std::string& name);

 private:
  std::atomic<std::size_t> spent_ = 0;
};

[[nodiscard]] Image decodeImage(std::string_view bytes, const std::string& name, PixelBudget& budget);

}  // namespace mainimage
