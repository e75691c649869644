#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "player/editor/panel/editor_style.h"
#include "player/editor/text/text_buffer.h"

namespace mainimage {

/// What is drawn in and around the code.
struct CodeMarks {
  std::vector<const Diagnostic*> problems;
  std::vector<TextRange> matches;
  std::optional<TextRange> underlined;
  bool showsCursor = false;
};

/// What the pointer is over, and what it does.
struct CodePointer {
  std::optional<std::size_t> character;
  std::optional<std::size_t> swatch;  // This is the offset of the colour's constructor.
  const Diagnostic* problem = nullptr;
  bool isClicked = false;
  bool hasModifier = false;  // With Ctrl or Alt, a click does not move the cursor.
};

/// Draws the visible lines of one text, and scrolls and selects with the mouse.
///
/// Dear ImGui's own multi-line field has no colours, and in its usual build replaces every character above
/// U+FFFF, so only its drawing and its hit testing are used here.
class CodeView {
 public:
  /// Fills `size` at the layout's cursor. Unless `takesClicks`, the caller has used the click.
  CodePointer draw(GuiFrame& frame, TextBuffer& buffer, ImVec2 size, const CodeMarks& marks,
                   bool takesClicks);

  /// Scrolls as little as needed in the next frame, or to the middle if the cursor has jumped out of sight.
  void revealCursor(bool isJump = false) {
    reveal_ = isJump ? Reveal::Middle : std::max(reveal_, Reveal::Nearest);
  }
  /// Scrolls by a page, and returns its number of lines.
  int turnPage(int direction);
  /// Returns the top left of a character in the last frame.
  [[nodiscard]] ImVec2 positionOf(const TextBuffer& buffer, std::size_t offset) const;

 private:
  enum class Reveal { No, Nearest, Middle };

  void scroll(const TextBuffer& buffer);
  void drawScrollbar(bool isVertical, float contentSize);
  void select(TextBuffer& buffer, CodePointer& pointer, bool takesClicks);
  void fillRange(const TextBuffer& buffer, TextRange range, ImU32 color) const;
  void drawText(GuiFrame& frame, const CodeFont& font, const TextBuffer& buffer, int line) const;
  void drawLineEnd(GuiFrame& frame, const CodeFont& font, const TextBuffer& buffer, int line,
                   const CodeMarks& marks, CodePointer& pointer) const;
  void drawGutter(const CodeFont& font, const TextBuffer& buffer, const CodeMarks& marks, float left) const;

  ImVec2 origin_;  // These are the corner and the size of the text, without the gutter.
  ImVec2 size_;
  ImVec2 cell_ = {1, 1};
  ImVec2 scrolled_;
  int firstLine_ = 0;
  int endLine_ = 0;
  Reveal reveal_ = Reveal::Middle;
  bool isSelecting_ = false;
  bool showedCursor_ = false;
  double lastDoubleClick_ = -1;
};

}  // namespace mainimage
