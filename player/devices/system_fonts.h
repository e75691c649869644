#pragma once

#include <filesystem>
#include <optional>

namespace mainimage {

struct FontFile {
  std::filesystem::path path;
  int index = 0;  // A collection holds several fonts.

  bool operator==(const FontFile&) const = default;
};

/// Returns the system's best sans-serif font for a character, which may still lack it. Throws Error if the
/// system's fonts cannot be searched.
[[nodiscard]] std::optional<FontFile> findSystemFont(char32_t character);

}  // namespace mainimage
