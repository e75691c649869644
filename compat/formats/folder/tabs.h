// Shadertoy's tabs as people save them by hand: as files named after them, or in one text with headings.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/folder/folder_files.h"

namespace mainimage::folder {

struct Tab {
  std::string title;  // It is "Common", or nameOf() of a pass.
  std::string file;   // Directives call the tab by this name.
  CodePiece code;
};

using Tabs = std::vector<Tab>;

/// If `text` is the Image tab in a file such as image.glsl, returns it with the tabs beside it, such as
/// common.glsl and bufferA.glsl. Returns none if it is alone, or if its directives name its buffers.
[[nodiscard]] Tabs tabsBeside(std::string_view text, const Origin& origin);

/// Splits a text at headings such as "// Buffer A". Returns none unless it has an Image tab and another pass.
[[nodiscard]] Tabs tabsUnderHeadings(std::string_view text, const Origin& origin);

/// Adds the directives that make the tabs one shader. Tabs do not record what their channels read, so this
/// assumes it, and says so in `warnings`. Throws InputError.
[[nodiscard]] PartsByFile connectTabs(const Tabs& tabs, Diagnostics& warnings);

}  // namespace mainimage::folder
