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
  Gallery,
  Edit,
  New,
  Save,
  Reload,
  Screenshot,
  Export,
  Record,
  RecordInput,
  Mute,
  AllowDevices,
  Description,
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
  List,
  Load,
  Release
};

/// Who may give a command to a kiosk.
enum class RemoteAccess {
  Nobody,
  Owner,   // The command is accepted through the control socket.
  Anyone,  // It is also accepted from the keyboard and through OSC.
};

/// How a command is spelled and described in `mainimage remote`.
struct RemoteCommand {
  RemoteAccess access = RemoteAccess::Nobody;
  const char* word = "";
  const char* arguments = "";  // As the help shows them: "NAME VALUE...", "[FILE]".
  const char* description = "";
};

struct CommandEntry {
  PlayerCommand command;
  const char* name;
  const char* description;
  SDL_Keycode singleKey;  // Works unless the shader reads the keyboard. 0 for none.
  SDL_Keymod modifier;
  SDL_Keycode shortcutKey;  // Always works together with the modifier. 0 for none.
  bool repeats = false;
  RemoteCommand remote;
};

[[nodiscard]] std::span<const CommandEntry> allCommands();
/// Returns the commands that have keys. The others are only for the kiosk.
[[nodiscard]] std::span<const CommandEntry> keyedCommands();
[[nodiscard]] const CommandEntry& entryOf(PlayerCommand command);

/// On non-Latin keyboard layouts, this matches letter keys by scancode, so that Ctrl+V works there.
[[nodiscard]] SDL_Keycode latinKeyOf(const SDL_Keysym& key);

/// Returns the command that a key press stands for, if any.
[[nodiscard]] std::optional<PlayerCommand> commandFor(const SDL_Keysym& key, bool isRepeat,
                                                      bool shaderReadsKeys);

/// Describes the keys that work now, such as "Space  or  Alt+Up".
[[nodiscard]] std::string keysOf(PlayerCommand command, bool shaderReadsKeys = false);

}  // namespace mainimage
