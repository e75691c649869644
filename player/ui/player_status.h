#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "player/session/commands.h"
#include "player/session/playback_session.h"

namespace mainimage {

/// What the overlay is told each frame.
struct PlayerStatus {
  PlaybackSession* session = nullptr;  // Null until a shader has compiled. The controls act on it directly.
  std::size_t number = 1;
  std::size_t count = 1;
  bool isLoading = false;
  double renderScale = 1;
  double volume = 1;
  std::set<PlayerCommand> unavailable;
  std::set<PlayerCommand> switchedOn;
  std::string question;  // To be answered by PlayerCommand::AllowDevices; empty if there is none.
};

/// What the user has asked for in that frame.
struct UiActions {
  std::vector<PlayerCommand> commands;
  std::optional<double> renderScale;
  std::optional<double> volume;
};

}  // namespace mainimage
