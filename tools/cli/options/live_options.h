#pragma once

#include <CLI/CLI.hpp>

#include "player/devices/live_media.h"

namespace mainimage {

/// Adds --audio and --webcam.
void addLiveChoices(CLI::App& command, LiveOverrides& choices);

/// Adds --audio, --webcam, --allow, --volume and --mute, for a command that opens a window.
void addLiveOptions(CLI::App& command, LiveOptions& options);

}  // namespace mainimage
