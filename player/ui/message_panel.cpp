#include "player/ui/message_panel.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "player/ui/widgets.h"

namespace mainimage {
namespace {

constexpr auto kAnnouncementTime = std::chrono::seconds(4);
constexpr std::size_t kMaxDiagnosticsShown = 5;
constexpr std::size_t kMaxMessageLength = 500;

void showWrapped(GuiFrame& frame, std::string_view text, ImVec4 color) {
  const float room = frame.freeTo.x - frame.freeFrom.x - 4 * kPanelMargin;
  ImGui::PushTextWrapPos(std::clamp(room, 4 * ImGui::GetFontSize(), 50 * ImGui::GetFontSize()));
  showText(frame.gui.prepare(text, kMaxMessageLength), color);
  ImGui::PopTextWrapPos();
}

void showDiagnostics(GuiFrame& frame, const Diagnostics& diagnostics, ImVec4 color) {
  for (std::size_t i = 0; i < std::min(diagnostics.size(), kMaxDiagnosticsShown); ++i) {
    // The message, and then the offending line.
    const std::string text = describe(diagnostics[i]);
    const std::vector<std::string_view> lines = splitLines(text);
    showWrapped(frame, lines[0], color);
    if (lines.size() > 1) showWrapped(frame, lines[1], {1, 1, 1, 1});
  }
  if (diagnostics.size() > kMaxDiagnosticsShown)
    showDimText(
        fmt::format("and {} more, which the terminal lists", diagnostics.size() - kMaxDiagnosticsShown));
}

void leaveRoomBelow(GuiFrame& frame) {
  frame.freeFrom.y += ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace

bool MessagePanel::setErrors(const Diagnostics& errors) {
  return !haveSameMessages(errors, std::exchange(errors_, errors));
}

bool MessagePanel::setWarnings(const Diagnostics& warnings) {
  if (haveSameMessages(warnings, std::exchange(warnings_, warnings))) return false;
  areWarningsClosed_ = false;
  return true;
}

void MessagePanel::announce(std::string text) {
  announcement_ = std::move(text);
  announcedUntil_ = std::chrono::steady_clock::now() + kAnnouncementTime;
}

bool MessagePanel::dismiss() {
  const bool hadAny = !errors_.empty() || showsWarnings();
  errors_.clear();
  areWarningsClosed_ = true;
  return hadAny;
}

bool MessagePanel::isEmpty(TimePoint now) const {
  return errors_.empty() && !showsWarnings() && now >= announcedUntil_;
}

std::optional<MessagePanel::TimePoint> MessagePanel::nextChange(TimePoint now) const {
  return now < announcedUntil_ ? std::optional(announcedUntil_) : std::nullopt;
}

void MessagePanel::draw(GuiFrame& frame, TimePoint now) {
  if (!frame.status.question.empty()) {
    const Panel panel(frame, "question", {0, 0});
    showWrapped(frame, frame.status.question, {1, 1, 1, 1});
    commandButton(frame, PlayerCommand::AllowDevices, false);
    ImGui::SameLine();
    if (ImGui::Button("Not now")) frame.actions.commands.push_back(PlayerCommand::Dismiss);
    leaveRoomBelow(frame);
  }
  if (!errors_.empty() || showsWarnings()) {
    const Panel panel(frame, "diagnostics", {0, 0});
    showDiagnostics(frame, errors_, kErrorColor);
    if (showsWarnings()) showDiagnostics(frame, warnings_, kWarningColor);
    if (ImGui::SmallButton("Close")) dismiss();
    leaveRoomBelow(frame);
  }
  const bool isRecording = frame.status.switchedOn.contains(PlayerCommand::Record);
  if (now < announcedUntil_ || frame.status.isLoading || isRecording) {
    const Panel panel(frame, "announcement", {0, 0}, 0, ImGuiWindowFlags_NoInputs);
    if (now < announcedUntil_) showWrapped(frame, announcement_, {1, 1, 1, 1});
    if (frame.status.isLoading) showDimText("Loading...");
    if (isRecording) showText("Recording", kErrorColor);
  }
}

bool haveSameMessages(const Diagnostics& first, const Diagnostics& second) {
  return std::ranges::equal(first, second, {}, describe, describe);
}

}  // namespace mainimage
