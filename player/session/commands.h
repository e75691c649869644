// The one table of what a user can ask of the player or the kiosk. The keys, the buttons, the help, the
// kiosk's socket and OSC all come from it.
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
  Quit,
  Go,
  Set,
  Status,
  Load,
  Release
};

enum class Modifier { Control, Alt };

/// Who may give a command to a kiosk.
enum class RemoteAccess {
  Nobody,
  Owner,   // Through the socket.
  Anyone,  // Also through its chord, and through OSC.
};

/// A command as the kiosk knows it.
struct RemoteCommand {
  RemoteAccess reach = RemoteAccess::Nobody;
  const char* word = "";
  const char* arguments = "";  // As the help shows them: "NAME VALUE...", "[FILE]".
  const char* meaning = "";
};

struct CommandEntry {
  PlayerCommand command;
  const char* name;
  const char* meaning;
  SDL_Keycode bareKey;  // Only while the shader does not read the keyboard; 0 for none.
  Modifier modifier;
  SDL_Keycode chordKey;  // With the modifier, always; 0 for none.
  bool repeats = false;
  RemoteCommand remote;
};

[[nodiscard]] std::span<const CommandEntry> allCommands();
/// Those that have keys, which are all that the player knows.
[[nodiscard]] std::span<const CommandEntry> keyedCommands();
[[nodiscard]] const CommandEntry& entryOf(PlayerCommand command);

/// What a key press asks for.
[[nodiscard]] std::optional<PlayerCommand> commandFor(const SDL_Keysym& key, bool isRepeat,
                                                      bool shaderReadsKeys);

/// The keys that work now, such as "Space  or  Alt+Up".
[[nodiscard]] std::string keysOf(PlayerCommand command, bool shaderReadsKeys = false);

}  // namespace mainimage
