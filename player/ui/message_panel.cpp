#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxDiagnosticsShown = 5;
constexpr std::size_t kMaxMessageLength = 500;

void showWrapped(GuiFrame& frame, std::string_view text, ImVec4 color = kTextColor) {
  const float room = frame.freeWidth() - 5 * kPanelMargin;
  ImGui::PushTextWrapPos(std::clamp(room, 4 * ImGui::GetFontSize(), 50 * ImGui::GetFontSize()));
  showText(frame.gui.prepare(text, kMaxMessageLength), color);
  ImGui::PopTextWrapPos();
}

void showButtons(GuiFrame& frame, const std::vector<MessageButton>& buttons, bool continuesRow) {
  // The panel's width follows its contents, so it cannot tell where a row must end.
  const float right = frame.freeTo.x - 3 * kPanelMargin;
  for (const MessageButton& button : buttons) {
    if (std::exchange(continuesRow, true) && ImGui::GetItemRectMax().x + buttonWidthOf(button.label) < right)
      ImGui::SameLine();
    if (ImGui::SmallButton(button.label.c_str())) frame.actions.callbacks.push_back(button.action);
  }
}

void showTask(GuiFrame& frame, const PlayerTask& task) {
  const ImVec2 barSize = {160, 6};
  ImGui::PushID(static_cast<int>(&task - frame.status.tasks.data()));
  showWrapped(frame, task.text, task.progress ? kTextColor : kErrorColor);
  if (task.progress) {
    const ImVec2 from = {ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + 5};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, {from.x + barSize.x, from.y + barSize.y}, ImGui::GetColorU32(ImGuiCol_Header),
                       3);
    list.AddRectFilled(from, {from.x + barSize.x * static_cast<float>(*task.progress), from.y + barSize.y},
                       ImGui::GetColorU32(kAccentColor), 3);
    ImGui::Dummy(barSize);
  }
  showButtons(frame, {task.stop}, true);
  ImGui::PopID();
}

void showDiagnostics(GuiFrame& frame, const Diagnostics& diagnostics) {
  for (std::size_t i = 0; i < std::min(diagnostics.size(), kMaxDiagnosticsShown); ++i) {
    // The first line is the message, and the second is the offending code.
    const std::string text = describe(diagnostics[i]);
    const std::vector<std::string_view> lines = splitLines(text);
    showWrapped(frame, lines[0], diagnostics[i].severity == Severity::Error ? kErrorColor : kWarningColor);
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
  if (messages.hasDiagnostics() && frame.hasRoom()) {
    const Panel panel(frame, "diagnostics", {0, 0});
    bool closes = false;
    const auto showAllButtons = [&] {
      closes = ImGui::SmallButton("Close");
      showButtons(frame, messages.errors.empty() ? messages.warningButtons : messages.errorButtons, true);
    };
    const bool scrolls = ImGui::GetScrollMaxY() > 0;  // The buttons must not be out of sight.
    if (scrolls) showAllButtons();
    showDiagnostics(frame, messages.errors);
    showDiagnostics(frame, messages.warnings);
    if (!scrolls) showAllButtons();
    if (closes) messages = {};
    leaveRoomBelow(frame);
  }
}

void drawStatusPanel(GuiFrame& frame, const OverlayMessages& messages, bool isAtBottom) {
  const PlayerStatus& status = frame.status;
  const bool announces = !messages.announcement.empty();
  if ((!announces && status.activity.empty() && status.tasks.empty()) || !frame.hasRoom()) return;
  const bool hasButtons = !status.tasks.empty() || (announces && !messages.announcementButtons.empty());
  const Panel panel(frame, "status", {0, isAtBottom ? 1.F : 0.F}, 0,
                    hasButtons ? 0 : ImGuiWindowFlags_NoInputs);
  for (const PlayerTask& task : status.tasks) showTask(frame, task);
  if (announces) showWrapped(frame, messages.announcement);
  if (announces) showButtons(frame, messages.announcementButtons, true);
  if (!status.activity.empty()) showDimText(status.activity);
  if (!isAtBottom) return leaveRoomBelow(frame);
  frame.freeTo.y -= ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace mainimage
