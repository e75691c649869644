#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compat/shader_summary.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxCreditLength = 60;
constexpr std::size_t kMaxDescriptionLength = 400;
constexpr float kMinCreditWidth = 130;
constexpr float kMinTimeWidth = 140;
constexpr std::array kSpeeds = {0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0};
constexpr std::array kRenderScales = {kAutomaticScale, 0.25, 0.5, 0.75, 1.0, 2.0};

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
      const std::string name =
          factor == kAutomaticScale ? "Follow the frame rate" : fmt::format("{}x", factor);
      if (ImGui::Selectable(name.c_str(), factor == current)) chosen = factor;
    }
    ImGui::EndCombo();
  } else if (ImGui::IsItemHovered()) {
    ImGui::SetTooltip("%s", tooltip);
  }
  return chosen;
}

void drawVolume(GuiFrame& frame) {
  auto percent = static_cast<int>(std::lround(100 * frame.status.volume));
  const char* label = frame.status.active.contains(PlayerCommand::Mute) ? "muted" : "volume %d";
  ImGui::SetNextItemWidth(6 * ImGui::GetFontSize());
  if (ImGui::SliderInt("##volume", &percent, 0, 100, label, ImGuiSliderFlags_NoInput))
    frame.actions.volume = percent / 100.0;
  ImGui::SameLine();
}

void drawCredit(GuiFrame& frame, const ShaderInfo& info, float width) {
  const PlayerStatus& status = frame.status;
  const std::string count = status.count > 1 ? fmt::format("  {} of {}", status.number, status.count) : "";
  const std::string title =
      shortened(frame.gui.prepare(info.title.empty() ? "Untitled" : info.title, kMaxCreditLength), width);
  ImGui::AlignTextToFramePadding();
  showText(title);
  width -= widthOf(title) + ImGui::GetStyle().ItemSpacing.x;
  const float authorWidth = width - widthOf(count);
  if (authorWidth < 0) return;
  const bool showsAuthor = !info.author.empty() && authorWidth > widthOf("by someone");
  ImGui::SameLine();
  showDimText(
      (showsAuthor ? shortened("by " + frame.gui.prepare(info.author, kMaxCreditLength), authorWidth) : "") +
      count);
}

/// Shows as much of the description as fits in one line. A click on it shows the rest.
void drawDescriptionLine(GuiFrame& frame, std::string text) {
  if (text.empty() || frame.layout.showsDescription) return;
  std::ranges::replace(text, '\n', ' ');
  showDimText(shortened(frame.gui.prepare(text, kMaxDescriptionLength), ImGui::GetContentRegionAvail().x));
  bindCommand(frame, PlayerCommand::Description, ImGui::IsItemClicked());
}

void drawMenu(GuiFrame& frame, const std::vector<PlayerCommand>& commands) {
  const PlayerStatus& status = frame.status;
  if (ImGui::Button("More")) ImGui::OpenPopup("more");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - 4}, ImGuiCond_Always,
                          {1, 1});
  ImGui::SetNextWindowSizeConstraints({0, 0},
                                      {FLT_MAX, std::max(ImGui::GetItemRectMin().y - kPanelMargin, 60.F)});
  if (!ImGui::BeginPopup("more")) return;
  for (const PlayerCommand command : commands) {
    const std::string keys = keysOf(command, status.session != nullptr && status.session->readsKeys());
    if (ImGui::MenuItem(entryOf(command).name, keys.c_str(), status.active.contains(command)))
      frame.actions.commands.push_back(command);
  }
  ImGui::EndPopup();
}

/// Draws the credit, as many buttons as fit beside it, and a menu with the others.
void drawTitleRow(GuiFrame& frame, const ShaderInfo& info) {
  using enum PlayerCommand;
  std::vector<PlayerCommand> buttons = {Gallery, Edit,     Export,  Record,    Previous,
                                        Next,    Uniforms, Inspect, Fullscreen};
  std::vector<PlayerCommand> others = {Paste, New, Save, Screenshot, RecordInput, Mute, Description, Help};
  for (std::vector<PlayerCommand>* commands : {&buttons, &others})
    std::erase_if(*commands,
                  [&](PlayerCommand command) { return frame.status.unavailable.contains(command); });
  const auto roomFor = [](const char* label) {
    return buttonWidthOf(label) + ImGui::GetStyle().ItemSpacing.x;
  };
  float creditWidth = ImGui::GetContentRegionAvail().x - roomFor("More");
  for (const PlayerCommand command : buttons) creditWidth -= roomFor(entryOf(command).name);
  for (; creditWidth < kMinCreditWidth && !buttons.empty(); buttons.pop_back()) {
    creditWidth += roomFor(entryOf(buttons.back()).name);
    others.insert(others.begin(), buttons.back());
  }
  const float buttonsLeft = ImGui::GetCursorPosX() + creditWidth + ImGui::GetStyle().ItemSpacing.x;
  drawCredit(frame, info, creditWidth);
  ImGui::SameLine(buttonsLeft);
  for (const PlayerCommand command : buttons) {
    commandButton(frame, command, false);
    ImGui::SameLine();
  }
  drawMenu(frame, others);
}

void drawPlaybackControls(GuiFrame& frame, PlaybackSession& session) {
  const PlaybackClock& clock = session.clock();
  iconButton(frame, PlayerCommand::Rewind, {{-4, -4}, {5, -3}});
  clock.isPaused() ? iconButton(frame, PlayerCommand::Pause, {{-4, 6}})
                   : iconButton(frame, PlayerCommand::Pause, {{-3, -3}, {3, 3}});
  iconButton(frame, PlayerCommand::Step, {{-5, 3}, {4, 4}});
  const bool isWide = ImGui::GetContentRegionAvail().x > 3 * kMinTimeWidth;
  if (isWide && !frame.status.unavailable.contains(PlayerCommand::Mute)) drawVolume(frame);

  const FrameInput& input = session.lastFrame().input;
  const std::string speed = fmt::format("{}x", clock.speed());
  const std::string size = fmt::format("{} x {}", session.size().width, session.size().height);
  const float rateWidth = ImGui::CalcTextSize("000.0 fps").x;
  const float othersWidth = ImGui::CalcTextSize((speed + size).c_str()).x + rateWidth +
                            4 * ImGui::GetStyle().FramePadding.x + 3 * ImGui::GetStyle().ItemSpacing.x;
  const bool showsOthers = ImGui::GetContentRegionAvail().x >= kMinTimeWidth + othersWidth;
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - (showsOthers ? othersWidth : 0));
  float& endSeconds = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("##time range"), 60);
  auto seconds = static_cast<float>(clock.seconds());
  const std::string label = fmt::format("{:.2f} s    frame {}", clock.seconds(), input.frame);
  if (ImGui::SliderFloat("##time", &seconds, 0, endSeconds, label.c_str(),
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
    session.seek(seconds);
  // The slider's range grows a minute at a time, but never while it is being dragged.
  if (!ImGui::IsItemActive()) endSeconds = 60 * std::max(std::ceil(seconds / 60), 1.F);
  if (!showsOthers) return;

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
  const ShaderInfo info =
      session != nullptr ? session->shader().shader.info : ShaderInfo{.title = "No shader is playing"};
  drawTitleRow(frame, info);
  if (session != nullptr) drawDescriptionLine(frame, descriptionOf(session->shader().shader));
  if (session != nullptr) drawPlaybackControls(frame, *session);
  frame.freeTo.y -= ImGui::GetWindowHeight() + kPanelMargin;
}

}  // namespace mainimage
