#include "player/ui/panels.h"

namespace mainimage {

void drawHelpPanel(GuiFrame& frame) {
  const Panel panel(frame, "help", {0.5F, 0.5F});
  const bool readsKeys = frame.status.session != nullptr && frame.status.session->readsKeys();
  const std::span<const CommandEntry> entries = keyedCommands();
  const std::size_t columns = frame.freeWidth() > 53 * ImGui::GetFontSize() ? 2 : 1;
  const std::size_t rows = (entries.size() + columns - 1) / columns;
  const bool isNarrow = frame.freeWidth() < 32 * ImGui::GetFontSize();
  const float wrapAt = frame.freeWidth() - 3 * kPanelMargin;
  if (ImGui::BeginTable("keys", 2 * static_cast<int>(columns), ImGuiTableFlags_SizingFixedFit)) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = row; i < entries.size(); i += rows) {
        ImGui::TableNextColumn();
        showText(keysOf(entries[i].command, readsKeys || isNarrow), kAccentColor);
        ImGui::TableNextColumn();
        ImGui::PushTextWrapPos(isNarrow ? wrapAt : -1);
        showText(entries[i].description);
        ImGui::PopTextWrapPos();
      }
    }
    ImGui::EndTable();
  }
  ImGui::Separator();
  ImGui::PushTextWrapPos(wrapAt);
  showDimText("Drop a shader to play it, or an image to bind it to a channel. Saving a file reloads it.");
  if (readsKeys) showDimText("This shader reads the keyboard, so shortcuts need Alt or Ctrl.");
  ImGui::PopTextWrapPos();
}

}  // namespace mainimage
