// The one table of what a user can ask of the player. The keys, the buttons and the help all come from it.
#pragma once

#include <SDL_keyboard.h>

#include <optional>
#include <span>
#include <string>

namespace mainimage {

enum class PlayerCommand {
  Pause,
  Step,
  Rewind,
  SkipBack,
  SkipAhead,
  Slower,
  Faster,
  Previous,
  Next,
  Paste,
  Save,
  Reload,
  Screenshot,
  Record,
  Mute,
  AllowDevices,
  Uniforms,
  Inspect,
  Controls,
  Fullscreen,
  Help,
  Dismiss,
  Quit
};

enum class Modifier { Control, Alt };

struct CommandEntry {
  PlayerCommand command;
  const char* name;
  const char* meaning;
  SDL_Keycode bareKey;  // Only while the shader does not read the keyboard; 0 for none.
  Modifier modifier;
  SDL_Keycode chordKey;  // With the modifier, always.
  bool repeats = false;
};

[[nodiscard]] std::span<const CommandEntry> allCommands();
[[nodiscard]] const CommandEntry& entryOf(PlayerCommand command);

/// What a key press asks for.
[[nodiscard]] std::optional<PlayerCommand> commandFor(const SDL_Keysym& key, bool isRepeat,
                                                      bool shaderReadsKeys);

/// The keys that work now, such as "Space  or  Alt+Up".
[[nodiscard]] std::string keysOf(PlayerCommand command, bool shaderReadsKeys = false);

}  // namespace mainimage
