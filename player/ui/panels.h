// The overlay's panels that keep no state of their own between frames.
#pragma once

#include "player/session/uniform_controls.h"
#include "player/ui/widgets.h"

namespace mainimage {

/// Draws the bar along the bottom, with the title, the playback controls and a button for each command.
void drawControlBar(GuiFrame& frame);
/// Draws the permission prompt, and the errors and warnings, at the top left.
void drawMessagePanels(GuiFrame& frame, OverlayMessages& messages);
/// Draws the announcement and what is in progress, at the top left or else along the bottom.
void drawStatusPanel(GuiFrame& frame, const OverlayMessages& messages, bool isAtBottom = false);
/// Draws the first screen, which offers the ways to get a shader.
void drawWelcomePanel(GuiFrame& frame);
void drawDescriptionPanel(GuiFrame& frame, const Shader& shader, const std::string& licence);
/// Lists every command with the keys that work for the current shader.
void drawHelpPanel(GuiFrame& frame);
/// Draws the sliders, colour pickers and check boxes that set the uniforms of `session`.
void drawUniformPanel(GuiFrame& frame, PlaybackSession& session, const std::vector<UniformControl>& controls);

}  // namespace mainimage
