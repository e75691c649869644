#pragma once

#include <imgui.h>

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "player/devices/system_fonts.h"

namespace mainimage {

/// Finds system fonts for the characters that the overlay shows. Only those characters are drawn into the
/// atlas, so a title in Chinese costs a few glyphs and not twenty thousand.
class Fonts {
 public:
  /// `firstFont` is a TrueType file's contents, to use before any system font.
  explicit Fonts(std::string_view firstFont = {});

  /// Returns whether `text` has new characters, in which case the atlas must be filled again.
  bool addCharacters(std::string_view text);

  /// Adds one font to the atlas, which refers to this object's memory afterwards.
  ImFont* addTo(ImFontAtlas& atlas, float pixelHeight);

 private:
  struct Face {
    FontFile file;  // The built-in font has none.
    std::string bytes;
    std::vector<ImWchar> ranges;  // Pairs of first and last character, ending with 0.

    [[nodiscard]] bool has(char32_t character) const;
  };

  Face* faceFor(char32_t character);

  std::deque<Face> faces_;
  std::set<char32_t> seen_;
  int searchesLeft_ = 24;  // A font search takes milliseconds, and a hostile title could cause thousands.
};

}  // namespace mainimage
