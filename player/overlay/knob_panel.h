#pragma once

#include "player/knobs.h"
#include "player/overlay/widgets.h"

namespace mainimage {

/// Sliders, colour pickers and check boxes at the top right, which set the uniforms of `show`.
void drawKnobPanel(GuiFrame& frame, Show& show, const std::vector<Knob>& knobs);

}  // namespace mainimage
