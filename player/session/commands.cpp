#include "player/session/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mainimage {
namespace {

namespace table {

using enum PlayerCommand;
using enum RemoteAccess;

// Alt+Up, Alt+Down and Alt+R are Shadertoy's shortcuts. Commands without keys come last.
// clang-format off
constexpr auto kEntries = std::to_array<CommandEntry>({
    {Pause,        "Pause",      "Play / pause",                         SDLK_SPACE,        KMOD_ALT,  SDLK_UP, false,
                   {Anyone, "pause", "[on|off]", "Pause or resume the shader and the playlist"}},
    {Step,         "Step",       "Step one frame",                       SDLK_PERIOD,       KMOD_ALT,  SDLK_PERIOD, true},
    {Rewind,       "Rewind",     "Rewind and clear the buffers",         SDLK_BACKSPACE,    KMOD_ALT,  SDLK_DOWN, false,
                   {Anyone, "rewind", "", "Restart the current shader"}},
    {SkipBack,     "Back",       "Skip back 5 seconds",                  SDLK_LEFT,         KMOD_ALT,  SDLK_LEFT, true},
    {SkipAhead,    "Ahead",      "Skip ahead 5 seconds",                 SDLK_RIGHT,        KMOD_ALT,  SDLK_RIGHT, true},
    {Slower,       "Slower",     "Halve the speed",                      SDLK_LEFTBRACKET,  KMOD_ALT,  SDLK_LEFTBRACKET},
    {Faster,       "Faster",     "Double the speed",                     SDLK_RIGHTBRACKET, KMOD_ALT,  SDLK_RIGHTBRACKET},
    {Previous,     "Previous",   "Previous shader",                      SDLK_PAGEUP,       KMOD_ALT,  SDLK_PAGEUP, true,
                   {Anyone, "previous", "", "Fade to the previous shader"}},
    {Next,         "Next",       "Next shader",                          SDLK_PAGEDOWN,     KMOD_ALT,  SDLK_PAGEDOWN, true,
                   {Anyone, "next", "", "Fade to the next shader"}},
    {Paste,        "Paste",      "Paste a shader and play it",           0,                 KMOD_CTRL, SDLK_v},
    {Gallery,      "Open",       "Open / close the gallery",             0,                 KMOD_CTRL, SDLK_o},
    {Edit,         "Edit",       "Show / hide the editor",               0,                 KMOD_CTRL, SDLK_e},
    {New,          "New",        "Start a new shader",                   0,                 KMOD_CTRL, SDLK_n},
    {Save,         "Save",       "Save the shader",                      0,                 KMOD_CTRL, SDLK_s},
    {Reload,       "Reload",     "Reload the shader",                    SDLK_F5,           KMOD_CTRL, SDLK_r},
    {Screenshot,   "Screenshot", "Save a screenshot as a PNG",           SDLK_s,            KMOD_ALT,  SDLK_s, false,
                   {Owner, "screenshot", "[FILE]", "Save a screenshot as a PNG"}},
    {Export,       "Export",     "Render an image or a video",           SDLK_e,            KMOD_ALT,  SDLK_e},
    {Record,       "Record",     "Start / stop recording a video",       SDLK_r,            KMOD_ALT,  SDLK_r},
    {RecordInput,  "Record input", "Start / stop recording the input",   SDLK_t,            KMOD_ALT,  SDLK_t},
    {Mute,         "Mute",       "Mute / unmute",                        SDLK_m,            KMOD_ALT,  SDLK_m, false,
                   {Anyone, "mute", "[on|off]", "Mute or unmute"}},
    {AllowDevices, "Allow",      "Allow the microphone or camera",       0,                 KMOD_ALT,  SDLK_a},
    {Description,  "Description", "Show / hide the description",         SDLK_d,            KMOD_ALT,  SDLK_d},
    {Uniforms,     "Uniforms",   "Show / hide the uniform sliders",      SDLK_u,            KMOD_ALT,  SDLK_u},
    {Inspect,      "Inspect",    "Inspect buffers and channels",         SDLK_i,            KMOD_ALT,  SDLK_i},
    {Controls,     "Controls",   "Show / hide the controls",             SDLK_o,            KMOD_ALT,  SDLK_o},
    {Fullscreen,   "Fullscreen", "Toggle fullscreen",                    SDLK_f,            KMOD_ALT,  SDLK_RETURN},
    {Help,         "Help",       "Show / hide this help",                SDLK_h,            KMOD_ALT,  SDLK_h},
    {Dismiss,      "Close",      "Close a panel or leave fullscreen",    SDLK_ESCAPE,       KMOD_ALT,  SDLK_x},
    {Quit,         "Quit",       "Quit",                                 0,                 KMOD_CTRL, SDLK_q, false,
                   {Owner, "quit", "", "Stop the kiosk"}},
    {.command = Go,      .remote = {Anyone, "go", "NAME|NUMBER", "Fade to a shader by title, file name or number"}},
    {.command = Set,     .remote = {Anyone, "set", "NAME VALUE...", "Set a uniform of the current shader"}},
    {.command = Status,  .remote = {Owner, "status", "", "Show the current shader, its frame rate and the skipped shaders"}},
    {.command = List,    .remote = {Owner, "list", "", "List the shaders with their numbers and titles"}},
    {.command = Load,    .remote = {Owner, "load", "[SOURCE]", "Play another source, or the original one again"}},
    {.command = Release, .remote = {Owner, "release", "", "Retry every shader that has failed"}},
});
// clang-format on

}  // namespace table

}  // namespace

SDL_Keycode latinKeyOf(const SDL_Keysym& key) {
  const bool isLetterKey = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
  if (isLetterKey && key.sym > SDLK_DELETE) return 'a' + key.scancode - SDL_SCANCODE_A;
  // F1 shows the help and F11 toggles fullscreen, as in other programs.
  return key.sym == SDLK_F1 ? SDLK_h : key.sym == SDLK_F11 ? SDLK_f : key.sym;
}

std::span<const CommandEntry> allCommands() {
  return table::kEntries;
}

std::span<const CommandEntry> keyedCommands() {
  return {table::kEntries.begin(), std::ranges::find(table::kEntries, 0, &CommandEntry::shortcutKey)};
}

const CommandEntry& entryOf(PlayerCommand command) {
  return *std::ranges::find(table::kEntries, command, &CommandEntry::command);
}

std::optional<PlayerCommand> commandFor(const SDL_Keysym& key, bool isRepeat, bool shaderReadsKeys) {
  const SDL_Keycode pressed = latinKeyOf(key);
  const bool withControl = (key.mod & KMOD_CTRL) != 0;
  const bool withAlt = (key.mod & KMOD_ALT) != 0;
  if (pressed == 0 || (withControl && withAlt) || (key.mod & KMOD_GUI) != 0) return std::nullopt;
  for (const CommandEntry& entry : keyedCommands()) {
    const bool isSingleKey = !withControl && !withAlt && !shaderReadsKeys && pressed == entry.singleKey;
    const bool isShortcut = (key.mod & entry.modifier) != 0 && pressed == entry.shortcutKey;
    if ((isSingleKey || isShortcut) && (entry.repeats || !isRepeat)) return entry.command;
  }
  return std::nullopt;
}

std::string keysOf(PlayerCommand command, bool shaderReadsKeys) {
  const CommandEntry& entry = entryOf(command);
  std::string shortcut =
      fmt::format("{}+{}", entry.modifier == KMOD_CTRL ? "Ctrl" : "Alt", SDL_GetKeyName(entry.shortcutKey));
  if (entry.singleKey == 0 || shaderReadsKeys) return shortcut;
  return fmt::format("{}  or  {}", SDL_GetKeyName(entry.singleKey), shortcut);
}

}  // namespace mainimage
