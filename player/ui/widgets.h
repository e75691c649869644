// The building blocks of the overlay's panels.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "player/ui/gui.h"
#include "player/ui/overlay.h"

namespace mainimage {

const ImVec4 kTextColor = {1, 1, 1, 1};
const ImVec4 kAccentColor = {1, 0.55F, 0.2F, 1};
const ImVec4 kErrorColor = {1, 0.45F, 0.42F, 1};
const ImVec4 kWarningColor = {1, 0.8F, 0.35F, 1};
constexpr float kPanelMargin = 8;

/// What a panel needs to draw itself, and where it puts the user's actions.
struct GuiFrame {
  Gui& gui;
  const PlayerStatus& status;
  Layout& layout;
  std::optional<Point> pointerOnImage;  // As a fraction of the image from its top left, unless over a panel.
  UiActions actions;
  // The part of the window that earlier panels have left free.
  ImVec2 freeFrom = {kPanelMargin, kPanelMargin};
  ImVec2 freeTo;

  [[nodiscard]] float freeWidth() const { return freeTo.x - freeFrom.x; }
  /// Returns whether another panel would still be of use. Without room it would cover the earlier ones.
  [[nodiscard]] bool hasRoom() const { return freeWidth() >= 100 && freeTo.y - freeFrom.y >= 32; }
};

/// An ImGui window that is open for this object's lifetime. It sits in the free part of the screen, where an
/// `anchor` of (0, 0) is the top left and (1, 1) the bottom right. A `width` of 0 fits the contents.
class Panel {
 public:
  Panel(const GuiFrame& frame, const char* id, ImVec2 anchor, float width = 0, ImGuiWindowFlags flags = 0);
  ~Panel() { ImGui::End(); }
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
};

/// These never treat text as a format string or an id, so it may be untrusted.
void showText(const std::string& text, ImVec4 color = kTextColor);
void showDimText(const std::string& text);

void showHeading(GuiFrame& frame, const char* text);

[[nodiscard]] float widthOf(const std::string& text);
[[nodiscard]] float buttonWidthOf(const std::string& label);
/// Cuts one line of text to `width`, and marks the cut with dots.
[[nodiscard]] std::string shortened(std::string text, float width);

/// Draws the main button of a dialog.
bool accentButton(const char* label);
/// Draws a field for one line of text, and returns whether the user has changed it. An active field has a
/// copy of the text, so it sees a change by the caller only with `wasReplaced`.
bool editText(const char* id, std::string& text, const char* hint = "", bool wasReplaced = false);

/// Puts the next item beside the last if `width` fits there.
void continueRow(float width);

/// Makes the last item a button for `command`, with the command's description and keys as its tooltip.
void bindCommand(GuiFrame& frame, PlayerCommand command, bool isPressed);
/// Draws a button with the command's name, unless the command is unavailable.
void commandButton(GuiFrame& frame, PlayerCommand command, bool continuesRow = true);

}  // namespace mainimage
