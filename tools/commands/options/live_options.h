#pragma once

#include <CLI/CLI.hpp>

#include "player/audio/live_media.h"

namespace mainimage {

/// --audio and --webcam
void addLiveChoices(CLI::App& command, LiveChoices& choices);

/// Those, with --allow, --volume and --mute, for a command that opens a window.
void addLiveOptions(CLI::App& command, LiveOptions& options);

}  // namespace mainimage
