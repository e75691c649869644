#include "player/overlay/messages.h"

#include <fmt/core.h>

#include <algorithm>

#include "compat/base/text.h"
#include "player/overlay/widgets.h"

namespace mainimage {
namespace {

constexpr auto kAnnouncementTime = std::chrono::seconds(4);
constexpr std::size_t kMostDiagnosticsShown = 5;
constexpr std::size_t kLongestMessage = 500;

void showWrapped(GuiFrame& frame, std::string_view text, ImVec4 color) {
  const float room = frame.freeTo.x - frame.freeFrom.x - 4 * kPanelMargin;
  ImGui::PushTextWrapPos(std::clamp(room, 4 * ImGui::GetFontSize(), 50 * ImGui::GetFontSize()));
  showText(frame.gui.prepare(text, kLongestMessage), color);
  ImGui::PopTextWrapPos();
}

void showDiagnostics(GuiFrame& frame, const Diagnostics& diagnostics, ImVec4 color) {
  for (std::size_t i = 0; i < std::min(diagnostics.size(), kMostDiagnosticsShown); ++i) {
    // The message, and then the offending line.
    const std::string text = describe(diagnostics[i]);
    const std::vector<std::string_view> lines = splitLines(text);
    showWrapped(frame, lines[0], color);
    if (lines.size() > 1) showWrapped(frame, lines[1], {1, 1, 1, 1});
  }
  if (diagnostics.size() > kMostDiagnosticsShown)
    showDimText(
        fmt::format("and {} more, which the terminal lists", diagnostics.size() - kMostDiagnosticsShown));
}

void leaveRoomBelow(GuiFrame& frame) {
  frame.freeFrom.y += ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace

bool Messages::setErrors(const Diagnostics& errors) {
  return !areAlike(errors, std::exchange(errors_, errors));
}

bool Messages::setWarnings(const Diagnostics& warnings) {
  if (areAlike(warnings, std::exchange(warnings_, warnings))) return false;
  areWarningsClosed_ = false;
  return true;
}

void Messages::announce(std::string text) {
  announcement_ = std::move(text);
  announcedUntil_ = std::chrono::steady_clock::now() + kAnnouncementTime;
}

bool Messages::dismiss() {
  const bool hadAny = !errors_.empty() || showsWarnings();
  errors_.clear();
  areWarningsClosed_ = true;
  return hadAny;
}

bool Messages::isEmpty(Moment now) const {
  return errors_.empty() && !showsWarnings() && now >= announcedUntil_;
}

std::optional<Messages::Moment> Messages::nextChange(Moment now) const {
  return now < announcedUntil_ ? std::optional(announcedUntil_) : std::nullopt;
}

void Messages::draw(GuiFrame& frame, Moment now) {
  if (!frame.status.question.empty()) {
    const Panel panel(frame, "question", {0, 0});
    showWrapped(frame, frame.status.question, {1, 1, 1, 1});
    commandButton(frame, PlayerCommand::AllowDevices, false);
    ImGui::SameLine();
    if (ImGui::Button("Not now")) frame.wishes.commands.push_back(PlayerCommand::Dismiss);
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

bool areAlike(const Diagnostics& first, const Diagnostics& second) {
  return std::ranges::equal(first, second, {}, describe, describe);
}

}  // namespace mainimage
