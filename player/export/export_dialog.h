#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "player/export/export_settings.h"

namespace mainimage {

struct GuiFrame;

/// What the dialog needs to know of the player.
struct ExportContext {
  bool hasInputRecording = false;
  std::size_t shaderCount = 1;  // The shader's source holds this many.
  std::string output;           // The settings would write this file or folder.
  std::function<void()> start;
};

void drawExportDialog(GuiFrame& frame, ExportSettings& settings, const ExportContext& context);

}  // namespace mainimage
