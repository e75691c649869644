#pragma once

#include <CLI/CLI.hpp>

#include "player/devices/live_media.h"

namespace mainimage {

/// --audio and --webcam
void addLiveChoices(CLI::App& command, LiveOverrides& choices);

/// Those, with --allow, --volume and --mute, for a command that opens a window.
void addLiveOptions(CLI::App& command, LiveOptions& options);

}  // namespace mainimage
