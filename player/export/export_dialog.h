#pragma once

#include <functional>
#include <string>

#include "player/export/export_settings.h"

namespace mainimage {

struct GuiFrame;

/// What the dialog needs to know of the player.
struct ExportContext {
  bool hasInputRecording = false;
  std::string
      collection;      // This names the folder or file that holds this shader among others, if there is one.
  std::string output;  // The settings would write this file or folder.
  std::function<void()> start;
};

void drawExportDialog(GuiFrame& frame, ExportSettings& settings, const ExportContext& context);

}  // namespace mainimage
