#pragma once

#include <string>
#include <string_view>

namespace mainimage {

enum class NameCharacters {
  Ascii,  // ASCII letters, digits, underscores and dots, for a name that code or a URL mentions.
  Words,  // The letters and digits of any script.
};

/// Turns untrusted text into a file name that is valid on any system, is not hidden, and needs no quotes.
/// Dashes replace all other characters.
[[nodiscard]] std::string safeFileName(std::string_view text, std::string_view ifEmpty,
                                       NameCharacters kept = NameCharacters::Ascii);

/// Returns whether Windows opens a device for this name, in any folder: "nul" or "COM1.png", for example.
[[nodiscard]] bool isWindowsDeviceName(std::string_view name);

}  // namespace mainimage
