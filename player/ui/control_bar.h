#pragma once

#include "player/ui/widgets.h"

namespace mainimage {

/// The strip along the bottom: the transport, the title and a button for each other command.
class ControlBar {
 public:
  void draw(GuiFrame& frame);

 private:
  void drawTransport(GuiFrame& frame, PlaybackSession& session);

  float scrubEnd_ = 60;
};

}  // namespace mainimage
