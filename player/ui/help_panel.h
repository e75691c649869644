#pragma once

#include "player/ui/widgets.h"

namespace mainimage {

/// Every command, with the keys that work for the shader that is playing.
void drawHelpPanel(GuiFrame& frame);

}  // namespace mainimage
