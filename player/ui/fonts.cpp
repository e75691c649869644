#include "player/ui/fonts.h"

#include <stb_truetype.h>
#include <utf8.h>

#include <algorithm>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {

bool Fonts::Face::has(char32_t character) const {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const int offset = bytes.size() < 16 ? -1 : stbtt_GetFontOffsetForIndex(data, file.index);
  stbtt_fontinfo font;
  return offset >= 0 && stbtt_InitFont(&font, data, offset) != 0 &&
         stbtt_FindGlyphIndex(&font, static_cast<int>(character)) != 0;
}

Fonts::Fonts(std::string_view firstFont) {
  if (!firstFont.empty()) faces_.push_back({{}, std::string(firstFont), {0}});
  std::string ascii = "a";  // The first character chooses the main font.
  for (char c = ' '; c <= '~'; ++c) ascii += c;
  addCharacters(ascii);
}

bool Fonts::addCharacters(std::string_view text) {
  bool hasGrown = false;
  for (const char32_t character : utf8::utf8to32(printable(text))) {
    if (character > IM_UNICODE_CODEPOINT_MAX || !seen_.insert(character).second) continue;
    Face* face = faceFor(character);
    if (face == nullptr) continue;
    face->ranges.insert(face->ranges.begin(), 2, static_cast<ImWchar>(character));
    hasGrown = true;
  }
  return hasGrown;
}

Fonts::Face* Fonts::faceFor(char32_t character) {
  const auto known = std::ranges::find_if(faces_, [&](const Face& face) { return face.has(character); });
  if (known != faces_.end()) return &*known;
  if (searchesLeft_ == 0) return nullptr;
  --searchesLeft_;
  try {
    const std::optional<FontFile> file = findSystemFont(character);
    if (!file || std::ranges::count(faces_, *file, &Face::file) > 0) return nullptr;
    Face& face = faces_.emplace_back(Face{*file, readFile(file->path), {0}});
    return face.has(character) ? &face : nullptr;
  } catch (const Error&) {
    searchesLeft_ = 0;  // Dear ImGui's built-in font is the fallback.
    return nullptr;
  }
}

ImFont* Fonts::addTo(ImFontAtlas& atlas, float pixelHeight) {
  const int earlierFonts = atlas.Fonts.Size;
  ImFontConfig config;
  config.SizePixels = pixelHeight;
  if (faces_.empty() || !faces_.front().has('a')) atlas.AddFontDefault(&config);
  config.FontDataOwnedByAtlas = false;
  for (Face& face : faces_) {
    if (face.ranges.size() == 1) continue;
    config.MergeMode = atlas.Fonts.Size > earlierFonts;
    config.FontNo = face.file.index;
    atlas.AddFontFromMemoryTTF(face.bytes.data(), static_cast<int>(face.bytes.size()), pixelHeight, &config,
                               face.ranges.data());
  }
  return atlas.Fonts.back();
}

}  // namespace mainimage
