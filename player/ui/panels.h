// The overlay's panels that keep no state of their own between frames.
#pragma once

#include "player/session/uniform_controls.h"
#include "player/ui/widgets.h"

namespace mainimage {

/// Draws the bar along the bottom, with the title, the playback controls and a button for each command.
void drawControlBar(GuiFrame& frame);
/// Draws the permission prompt, the errors and warnings, and the announcement at the top left.
void drawMessagePanels(GuiFrame& frame, OverlayMessages& messages);
/// Lists every command with the keys that work for the current shader.
void drawHelpPanel(GuiFrame& frame);
/// Draws the sliders, colour pickers and check boxes that set the uniforms of `session`.
void drawUniformPanel(GuiFrame& frame, PlaybackSession& session, const std::vector<UniformControl>& controls);

}  // namespace mainimage
