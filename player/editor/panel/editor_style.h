// The editor's colours, and drawing that its parts share.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "player/editor/text/code_tokens.h"
#include "player/ui/widgets.h"

namespace mainimage {

constexpr ImU32 kCodeBackground = IM_COL32(22, 23, 29, 255);
constexpr ImU32 kBarBackground = IM_COL32(14, 15, 19, 255);
constexpr ImU32 kPopupBackground = IM_COL32(38, 40, 50, 255);
constexpr ImU32 kFaintFill = IM_COL32(255, 255, 255, 12);
constexpr ImU32 kHoverFill = IM_COL32(255, 255, 255, 28);
constexpr ImU32 kSelectionFill = IM_COL32(80, 130, 230, 105);
constexpr ImU32 kPlainCode = IM_COL32(222, 225, 233, 255);
constexpr ImU32 kDimCode = IM_COL32(128, 135, 154, 255);
constexpr ImU32 kFunctionCode = IM_COL32(240, 215, 140, 255);

[[nodiscard]] ImU32 colorOf(TokenStyle style);
[[nodiscard]] ImVec4 colorOf(Severity severity);
[[nodiscard]] ImU32 withAlpha(ImVec4 color, float alpha = 1);

/// The monospaced font at the user's size.
struct CodeFont {
  explicit CodeFont(GuiFrame& frame);

  /// `text` must be valid UTF-8.
  void draw(ImDrawList& list, ImVec2 at, ImU32 color, std::string_view text) const;

  float height;
  ImFont* font;
  float advance;
  float lineHeight;
};

/// Draws untrusted text in the usual font, cut to `width`.
void drawLabel(GuiFrame& frame, ImVec2 at, float width, ImU32 color, std::string_view text);

void showTooltip(const std::string& text);
/// Shows `text`, if there is any, as the last item's tooltip.
void showHint(const std::string& text);

/// Draws a texture whose bottom row is first. Without one, it draws an empty box.
void drawThumbnail(ImVec2 at, ImVec2 size, const gl::Texture* texture, bool isChosen = false);

}  // namespace mainimage
