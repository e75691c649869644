#pragma once

#include "player/session/uniform_controls.h"
#include "player/ui/widgets.h"

namespace mainimage {

/// Sliders, colour pickers and check boxes at the top right, which set the uniforms of `session`.
void drawUniformPanel(GuiFrame& frame, PlaybackSession& session, const std::vector<UniformControl>& controls);

}  // namespace mainimage
