#include "player/ui/widgets.h"

#include <algorithm>

namespace mainimage {

void bindCommand(GuiFrame& frame, PlayerCommand command, bool isPressed) {
  if (isPressed) frame.actions.commands.push_back(command);
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  showText(entryOf(command).description);
  showDimText(keysOf(command, frame.status.session != nullptr && frame.status.session->readsKeys()));
  ImGui::EndTooltip();
}

Panel::Panel(const GuiFrame& frame, const char* id, ImVec2 anchor, float width, ImGuiWindowFlags flags) {
  constexpr float kMinRoom = 32;
  const ImVec2 room = {std::max(frame.freeTo.x - frame.freeFrom.x, kMinRoom),
                       std::max(frame.freeTo.y - frame.freeFrom.y, kMinRoom)};
  ImGui::SetNextWindowPos({frame.freeFrom.x + anchor.x * room.x, frame.freeFrom.y + anchor.y * room.y},
                          ImGuiCond_Always, anchor);
  width = std::min(width, room.x);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width > 0 ? width : room.x, room.y});
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void showText(const std::string& text, ImVec4 color) {
  ImGui::TextColored(color, "%s", text.c_str());
}

void showDimText(const std::string& text) {
  ImGui::TextDisabled("%s", text.c_str());
}

void continueRow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

void commandButton(GuiFrame& frame, PlayerCommand command, bool continuesRow) {
  if (frame.status.unavailable.contains(command)) return;
  const char* name = entryOf(command).name;
  if (continuesRow) continueRow(ImGui::CalcTextSize(name).x + 2 * ImGui::GetStyle().FramePadding.x);
  const bool isActive = frame.status.active.contains(command);
  ImGui::PushStyleColor(ImGuiCol_Text, isActive ? kAccentColor : ImGui::GetStyleColorVec4(ImGuiCol_Text));
  const bool isPressed = ImGui::Button(name);
  ImGui::PopStyleColor();
  bindCommand(frame, command, isPressed);
}

}  // namespace mainimage
