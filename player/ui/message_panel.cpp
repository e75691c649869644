#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxDiagnosticsShown = 5;
constexpr std::size_t kMaxMessageLength = 500;

void showWrapped(GuiFrame& frame, std::string_view text, ImVec4 color = kTextColor) {
  const float room = frame.freeTo.x - frame.freeFrom.x - 4 * kPanelMargin;
  ImGui::PushTextWrapPos(std::clamp(room, 4 * ImGui::GetFontSize(), 50 * ImGui::GetFontSize()));
  showText(frame.gui.prepare(text, kMaxMessageLength), color);
  ImGui::PopTextWrapPos();
}

void showButtons(GuiFrame& frame, const std::vector<MessageButton>& buttons) {
  for (const MessageButton& button : buttons) {
    if (&button != &buttons.front()) ImGui::SameLine();
    if (ImGui::Button(button.label.c_str())) frame.actions.callbacks.push_back(button.action);
  }
}

void showDiagnostics(GuiFrame& frame, const Diagnostics& diagnostics, ImVec4 color) {
  for (std::size_t i = 0; i < std::min(diagnostics.size(), kMaxDiagnosticsShown); ++i) {
    // The first line is the message, and the second is the offending code.
    const std::string text = describe(diagnostics[i]);
    const std::vector<std::string_view> lines = splitLines(text);
    showWrapped(frame, lines[0], color);
    if (lines.size() > 1) showWrapped(frame, lines[1]);
  }
  if (diagnostics.size() > kMaxDiagnosticsShown)
    showDimText(fmt::format("The terminal lists {} more.", diagnostics.size() - kMaxDiagnosticsShown));
}

void leaveRoomBelow(GuiFrame& frame) {
  frame.freeFrom.y += ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace

void drawMessagePanels(GuiFrame& frame, OverlayMessages& messages) {
  if (!frame.status.permissionPrompt.empty()) {
    const Panel panel(frame, "question", {0, 0});
    showWrapped(frame, frame.status.permissionPrompt);
    commandButton(frame, PlayerCommand::AllowDevices, false);
    ImGui::SameLine();
    if (ImGui::Button("Not now")) frame.actions.commands.push_back(PlayerCommand::Dismiss);
    leaveRoomBelow(frame);
  }
  if (messages.hasDiagnostics()) {
    const Panel panel(frame, "diagnostics", {0, 0});
    showDiagnostics(frame, messages.errors, kErrorColor);
    showDiagnostics(frame, messages.warnings, kWarningColor);
    if (ImGui::SmallButton("Close")) messages = {};
    leaveRoomBelow(frame);
  }
  const bool isRecording = frame.status.active.contains(PlayerCommand::Record);
  if (!messages.announcement.empty() || !frame.status.activity.empty() || isRecording) {
    const bool hasButtons = !messages.announcement.empty() && !messages.announcementButtons.empty();
    const Panel panel(frame, "announcement", {0, 0}, 0, hasButtons ? 0 : ImGuiWindowFlags_NoInputs);
    if (!messages.announcement.empty()) showWrapped(frame, messages.announcement);
    if (hasButtons) showButtons(frame, messages.announcementButtons);
    if (!frame.status.activity.empty()) showDimText(frame.status.activity);
    if (isRecording) showText("Recording", kErrorColor);
  }
}

}  // namespace mainimage
