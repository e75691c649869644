#include "player/editor/panel/editor_style.h"

#include <algorithm>
#include <cmath>

namespace mainimage {

ImU32 colorOf(TokenStyle style) {
  switch (style) {
    case TokenStyle::Keyword: return IM_COL32(205, 150, 245, 255);
    case TokenStyle::Type: return IM_COL32(105, 175, 255, 255);
    case TokenStyle::Builtin: return IM_COL32(95, 215, 205, 255);
    case TokenStyle::Input: return IM_COL32(255, 135, 165, 255);
    case TokenStyle::Number: return IM_COL32(255, 170, 100, 255);
    case TokenStyle::Symbol: return IM_COL32(165, 172, 190, 255);
    case TokenStyle::Directive: return IM_COL32(205, 150, 245, 255);
    case TokenStyle::String: return IM_COL32(160, 210, 130, 255);
    case TokenStyle::Comment: return kDimCode;
    default: return kPlainCode;
  }
}

ImVec4 colorOf(Severity severity) {
  return severity == Severity::Error ? kErrorColor : kWarningColor;
}

ImU32 withAlpha(ImVec4 color, float alpha) {
  return ImGui::ColorConvertFloat4ToU32({color.x, color.y, color.z, alpha});
}

CodeFont::CodeFont(GuiFrame& frame)
    : height(std::round(static_cast<float>(frame.layout.editorFontScale) *
                        std::clamp(ImGui::GetIO().DisplaySize.y / 60 + 3, 13.F, 18.F))),
      font(frame.gui.codeFont(height)),
      advance(font->CalcTextSizeA(height, FLT_MAX, 0, "0000000000").x / 10),
      lineHeight(std::round(1.28F * height)) {}

void CodeFont::draw(ImDrawList& list, ImVec2 at, ImU32 color, std::string_view text) const {
  const ImVec2 start = {std::round(at.x), at.y + std::round((lineHeight - height) / 2)};
  if (!text.empty()) list.AddText(font, height, start, color, text.data(), text.data() + text.size());
}

void drawLabel(GuiFrame& frame, ImVec2 at, float width, ImU32 color, std::string_view text) {
  constexpr std::size_t kMaxLabelLength = 300;
  ImGui::GetWindowDrawList()->AddText(at, color,
                                      shortened(frame.gui.prepare(text, kMaxLabelLength), width).c_str());
}

void showHint(const std::string& text) {
  if (ImGui::IsItemHovered() && !text.empty()) showTooltip(text);
}

void showTooltip(const std::string& text) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(std::min(32 * ImGui::GetFontSize(), ImGui::GetIO().DisplaySize.x / 2));
  showText(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void drawThumbnail(ImVec2 at, ImVec2 size, const gl::Texture* texture, bool isChosen) {
  constexpr float kRounding = 3;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 end = {at.x + size.x, at.y + size.y};
  if (isChosen)
    list.AddRectFilled({at.x - 2, at.y - 2}, {end.x + 2, end.y + 2}, withAlpha(kAccentColor), kRounding + 2);
  if (texture != nullptr)
    list.AddImageRounded(guiIdOf(*texture), at, end, {0, 1}, {1, 0}, IM_COL32_WHITE, kRounding);
  list.AddRect(at, end, kHoverFill, kRounding);
}

}  // namespace mainimage
