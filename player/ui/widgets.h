// What the overlay's panels are made of.
#pragma once

#include <imgui.h>

#include <string>

#include "player/ui/gui.h"
#include "player/ui/player_status.h"

namespace mainimage {

const ImVec4 kAccentColor = {1, 0.55F, 0.2F, 1};
const ImVec4 kErrorColor = {1, 0.45F, 0.42F, 1};
const ImVec4 kWarningColor = {1, 0.8F, 0.35F, 1};
constexpr float kPanelMargin = 8;

/// What a panel needs to draw itself and to answer.
struct GuiFrame {
  Gui& gui;
  const PlayerStatus& status;
  UiActions actions;
  // The part of the window that earlier panels have left free.
  ImVec2 freeFrom = {kPanelMargin, kPanelMargin};
  ImVec2 freeTo;
};

/// A panel as large as its contents, for as long as this lives. It sits in the free part of the window:
/// an `anchor` of (0, 0) is the top left and (1, 1) the bottom right. A `width` of 0 suits the contents.
class Panel {
 public:
  Panel(const GuiFrame& frame, const char* id, ImVec2 anchor, float width = 0, ImGuiWindowFlags flags = 0);
  ~Panel() { ImGui::End(); }
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
};

/// Text is never read as a format or as an id, so it may be anyone's.
void showText(const std::string& text, ImVec4 color = {1, 1, 1, 1});
void showDimText(const std::string& text);

/// Puts the next item beside the last if `width` fits there.
void continueRow(float width);

/// A button with the command's name, and its meaning and keys as a tip. Nothing if it is unavailable.
void commandButton(GuiFrame& frame, PlayerCommand command, bool continuesRow = true);
/// A square one without a label, to draw a symbol on.
void symbolButton(GuiFrame& frame, PlayerCommand command);

}  // namespace mainimage
