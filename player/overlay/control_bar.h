#pragma once

#include "player/overlay/widgets.h"

namespace mainimage {

/// The strip along the bottom: the transport, the title and a button for each other command.
class ControlBar {
 public:
  void draw(GuiFrame& frame);

 private:
  void drawTransport(GuiFrame& frame, Show& show);

  float scrubEnd_ = 60;
};

}  // namespace mainimage
