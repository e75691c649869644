#include "player/ui/widgets.h"

#include <algorithm>
#include <utility>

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

void showHeading(GuiFrame& frame, const char* text) {
  constexpr float kHeadingHeight = 24;
  ImGui::GetWindowDrawList()->AddText(frame.gui.headingFont(kHeadingHeight), kHeadingHeight,
                                      ImGui::GetCursorScreenPos(), IM_COL32_WHITE, text);
  ImGui::Dummy({0, kHeadingHeight + 2});
}

float widthOf(const std::string& text) {
  return ImGui::CalcTextSize(text.c_str()).x;
}

float buttonWidthOf(const std::string& label) {
  return widthOf(label) + 2 * ImGui::GetStyle().FramePadding.x;
}

std::string shortened(std::string text, float width) {
  if (widthOf(text) <= width) return text;
  const char* rest = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - widthOf("..."), 0, text.c_str(), nullptr,
                                  &rest);
  text.resize(rest - text.c_str());
  return text + "...";
}

bool accentButton(const char* label) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_SliderGrab));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, {0.88F, 0.44F, 0.12F, 1});
  const bool isPressed = ImGui::Button(label, {buttonWidthOf(label) + 2 * kPanelMargin, 0});
  ImGui::PopStyleColor(2);
  return isPressed;
}

bool editText(const char* id, std::string& text, const char* hint, bool wasReplaced) {
  constexpr std::size_t kRoomToType = 1024;
  std::string buffer = text + std::string(kRoomToType, '\0');
  const auto replace = [](ImGuiInputTextCallbackData* field) {
    field->DeleteChars(0, field->BufTextLen);
    field->InsertChars(0, static_cast<const char*>(field->UserData));
    return 0;
  };
  ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(),
                           wasReplaced ? ImGuiInputTextFlags_CallbackAlways : 0, replace, text.data());
  buffer.resize(buffer.find('\0'));
  return buffer != std::exchange(text, buffer);
}

void continueRow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

void commandButton(GuiFrame& frame, PlayerCommand command, bool continuesRow) {
  if (frame.status.unavailable.contains(command)) return;
  const char* name = entryOf(command).name;
  if (continuesRow) continueRow(buttonWidthOf(name));
  const bool isActive = frame.status.active.contains(command);
  ImGui::PushStyleColor(ImGuiCol_Text, isActive ? kAccentColor : ImGui::GetStyleColorVec4(ImGuiCol_Text));
  const bool isPressed = ImGui::Button(name);
  ImGui::PopStyleColor();
  bindCommand(frame, command, isPressed);
}

}  // namespace mainimage
