#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxCreditLength = 60;
constexpr std::size_t kMaxDescriptionLength = 600;
constexpr std::array kSpeeds = {0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0};
constexpr std::array kRenderScales = {0.25, 0.5, 0.75, 1.0, 2.0};

/// Draws a square button with an icon. Each shape is a (base, tip) pair of horizontal offsets from the
/// button's centre. It is drawn as a triangle, or as a vertical bar if the two are equal.
void iconButton(GuiFrame& frame, PlayerCommand command, const std::vector<std::pair<float, float>>& shapes) {
  const ImVec2 size = {ImGui::GetFrameHeight() + 4, ImGui::GetFrameHeight()};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto at = [&](float x, float side) {
    return ImVec2(corner.x + size.x / 2 + x, corner.y + size.y / 2 + 5.5F * side);
  };
  bindCommand(frame, command, ImGui::Button((std::string("##") + entryOf(command).name).c_str(), size));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [base, tip] : shapes) {
    const float side = tip > base ? 1 : -1;  // Anti-aliasing needs clockwise winding.
    base == tip ? list.AddRectFilled(at(base - 1.5F, -1), at(base + 1.5F, 1), IM_COL32_WHITE)
                : list.AddTriangleFilled(at(base, -side), at(tip, 0), at(base, side), IM_COL32_WHITE);
  }
  ImGui::SameLine();
}

std::optional<double> chooseFactor(const char* id, const std::string& label, const char* tooltip,
                                   std::span<const double> factors, double current) {
  std::optional<double> chosen;
  ImGui::SetNextItemWidth(ImGui::CalcTextSize(label.c_str()).x + 2 * ImGui::GetStyle().FramePadding.x);
  if (ImGui::BeginCombo(id, label.c_str(), ImGuiComboFlags_NoArrowButton)) {
    for (const double factor : factors) {
      if (ImGui::Selectable(fmt::format("{}x", factor).c_str(), factor == current)) chosen = factor;
    }
    ImGui::EndCombo();
  } else if (ImGui::IsItemHovered()) {
    ImGui::SetTooltip("%s", tooltip);
  }
  return chosen;
}

void drawCredit(GuiFrame& frame, const ShaderInfo& info) {
  ImGui::AlignTextToFramePadding();
  showText(frame.gui.prepare(info.title.empty() ? "Untitled" : info.title, kMaxCreditLength));
  if (ImGui::IsItemHovered() && !info.description.empty()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(28 * ImGui::GetFontSize());
    showText(frame.gui.prepare(info.description, kMaxDescriptionLength));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  if (info.author.empty()) return;
  ImGui::SameLine();
  showDimText("by " + frame.gui.prepare(info.author, kMaxCreditLength));
}

void drawVolume(GuiFrame& frame) {
  auto percent = static_cast<int>(std::lround(100 * frame.status.volume));
  const char* label = frame.status.active.contains(PlayerCommand::Mute) ? "muted" : "volume %d";
  ImGui::SetNextItemWidth(6 * ImGui::GetFontSize());
  if (ImGui::SliderInt("##volume", &percent, 0, 100, label, ImGuiSliderFlags_NoInput))
    frame.actions.volume = percent / 100.0;
  ImGui::SameLine();
}

void drawButtons(GuiFrame& frame) {
  using enum PlayerCommand;
  const PlayerStatus& status = frame.status;
  std::vector<PlayerCommand> commands = {Previous, Next,       Save,   Mute,       Uniforms,
                                         Inspect,  Screenshot, Record, Fullscreen, Help};
  std::erase_if(commands, [&](PlayerCommand command) { return status.unavailable.contains(command); });
  if (status.count > 1) {
    ImGui::SameLine();
    showDimText(fmt::format(" {} of {}", status.number, status.count));
  }
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = -style.ItemSpacing.x;
  for (const PlayerCommand command : commands)
    width += ImGui::CalcTextSize(entryOf(command).name).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
  continueRow(width);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width - 1, 0.F));
  for (const PlayerCommand command : commands) commandButton(frame, command, command != commands.front());
}

void drawPlaybackControls(GuiFrame& frame, PlaybackSession& session) {
  const PlaybackClock& clock = session.clock();
  iconButton(frame, PlayerCommand::Rewind, {{-4, -4}, {5, -3}});
  clock.isPaused() ? iconButton(frame, PlayerCommand::Pause, {{-4, 6}})
                   : iconButton(frame, PlayerCommand::Pause, {{-3, -3}, {3, 3}});
  iconButton(frame, PlayerCommand::Step, {{-5, 3}, {4, 4}});
  if (!frame.status.unavailable.contains(PlayerCommand::Mute)) drawVolume(frame);

  const FrameInput& input = session.lastFrame().input;
  const std::string speed = fmt::format("{}x", clock.speed());
  const std::string size = fmt::format("{} x {}", session.size().width, session.size().height);
  const float rateWidth = ImGui::CalcTextSize("000.0 fps").x;
  const float othersWidth = ImGui::CalcTextSize((speed + size).c_str()).x + rateWidth +
                            4 * ImGui::GetStyle().FramePadding.x + 3 * ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - othersWidth, 60.F));
  float& endSeconds = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("##time range"), 60);
  auto seconds = static_cast<float>(clock.seconds());
  const std::string label = fmt::format("{:.2f} s    frame {}", clock.seconds(), input.frame);
  if (ImGui::SliderFloat("##time", &seconds, 0, endSeconds, label.c_str(),
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
    session.seek(seconds);
  // The slider's range grows a minute at a time, but never while it is being dragged.
  if (!ImGui::IsItemActive()) endSeconds = 60 * std::max(std::ceil(seconds / 60), 1.F);

  ImGui::SameLine();
  if (const auto chosen = chooseFactor("##speed", speed, "Speed", kSpeeds, clock.speed()))
    session.setSpeed(*chosen);
  ImGui::SameLine();
  frame.actions.renderScale =
      chooseFactor("##scale", size, "Render scale", kRenderScales, frame.status.renderScale);
  ImGui::SameLine();
  showDimText(clock.isPaused()    ? "paused"
              : session.isStill() ? "still"
                                  : fmt::format("{:.1f} fps", input.frameRate));
}

}  // namespace

void drawControlBar(GuiFrame& frame) {
  const Panel panel(frame, "controls", {0.5F, 1}, FLT_MAX, ImGuiWindowFlags_NoScrollbar);
  PlaybackSession* session = frame.status.session;
  drawCredit(frame, session != nullptr ? session->shader().shader.info
                                       : ShaderInfo{.title = "No shader is playing"});
  drawButtons(frame);
  if (session != nullptr) drawPlaybackControls(frame, *session);
  frame.freeTo.y -= ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace mainimage
