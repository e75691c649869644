#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr float kWelcomeWidth = 360;

void offerCommand(GuiFrame& frame, PlayerCommand command, const char* text) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() + 6};
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0, 0.5F});
  if (ImGui::Button(text, size)) frame.actions.commands.push_back(command);
  ImGui::PopStyleVar();
  const std::string keys = keysOf(command);
  ImGui::GetWindowDrawList()->AddText(
      {corner.x + size.x - widthOf(keys) - kPanelMargin, corner.y + (size.y - ImGui::GetFontSize()) / 2},
      ImGui::GetColorU32(kAccentColor), keys.c_str());
}

}  // namespace

void drawWelcomePanel(GuiFrame& frame) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {16, 12});
  const Panel panel(frame, "welcome", {0.5F, 0.5F}, kWelcomeWidth);
  ImGui::PopStyleVar();
  showHeading(frame, "mainimage");
  offerCommand(frame, PlayerCommand::Paste, "Paste code, a URL or a tutorial");
  offerCommand(frame, PlayerCommand::Gallery, "Open a sample or a file");
  offerCommand(frame, PlayerCommand::Edit, "Edit this shader");
  offerCommand(frame, PlayerCommand::New, "Start a new one");
  ImGui::Spacing();
  showDimText("Or drop a file or a folder here. H lists all keys.");
}

}  // namespace mainimage
