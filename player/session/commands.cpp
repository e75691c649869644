#include "player/session/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mainimage {
namespace {

namespace table {

using enum Modifier;
using enum PlayerCommand;
using enum RemoteAccess;

// Alt+Up, Alt+Down and Alt+R are the site's own. Commands without keys come last.
// clang-format off
constexpr auto kEntries = std::to_array<CommandEntry>({
    {Pause,        "Pause",      "Pause or go on",                       SDLK_SPACE,        Alt,     SDLK_UP, false,
                   {Anyone, "pause", "[on|off]", "Stop the picture and the playlist, or go on"}},
    {Step,         "Step",       "Step one frame",                       SDLK_PERIOD,       Alt,     SDLK_PERIOD, true},
    {Rewind,       "Rewind",     "Rewind, and clear the buffers",        SDLK_BACKSPACE,    Alt,     SDLK_DOWN, false,
                   {Anyone, "rewind", "", "Start this shader afresh"}},
    {SkipBack,     "Back",       "Five seconds back",                    SDLK_LEFT,         Alt,     SDLK_LEFT, true},
    {SkipAhead,    "Ahead",      "Five seconds ahead",                   SDLK_RIGHT,        Alt,     SDLK_RIGHT, true},
    {Slower,       "Slower",     "Halve the speed",                      SDLK_LEFTBRACKET,  Alt,     SDLK_LEFTBRACKET},
    {Faster,       "Faster",     "Double the speed",                     SDLK_RIGHTBRACKET, Alt,     SDLK_RIGHTBRACKET},
    {Previous,     "Previous",   "The previous shader of the source",    SDLK_PAGEUP,       Alt,     SDLK_PAGEUP, true,
                   {Anyone, "previous", "", "Fade to the shader before this one"}},
    {Next,         "Next",       "The next shader of the source",        SDLK_PAGEDOWN,     Alt,     SDLK_PAGEDOWN, true,
                   {Anyone, "next", "", "Fade to the next shader"}},
    {Paste,        "Paste",      "Play the clipboard",                   0,                 Control, SDLK_v},
    {Save,         "Save",       "Save what was pasted",                 0,                 Control, SDLK_s},
    {Reload,       "Reload",     "Load the shader again",                SDLK_F5,           Control, SDLK_r},
    {Screenshot,   "Screenshot", "Save the picture as a PNG",            SDLK_s,            Alt,     SDLK_s, false,
                   {Owner, "screenshot", "[FILE]", "Save what the screen shows as a PNG"}},
    {Record,       "Record",     "Record the input, or stop",            SDLK_r,            Alt,     SDLK_r},
    {Mute,         "Mute",       "Sound off or on",                      SDLK_m,            Alt,     SDLK_m, false,
                   {Anyone, "mute", "[on|off]", "Sound off or on"}},
    {AllowDevices, "Allow",      "Allow the microphone or camera",       0,                 Alt,     SDLK_a},
    {Uniforms,     "Uniforms",   "Sliders for the shader's uniforms",    SDLK_u,            Alt,     SDLK_u},
    {Inspect,      "Inspect",    "Inspect buffers and channels",         SDLK_i,            Alt,     SDLK_i},
    {Controls,     "Controls",   "Keep the controls hidden, or not",     SDLK_o,            Alt,     SDLK_o},
    {Fullscreen,   "Fullscreen", "Fill the screen, or not",              SDLK_f,            Alt,     SDLK_RETURN},
    {Help,         "Help",       "This list",                            SDLK_h,            Alt,     SDLK_h},
    {Dismiss,      "Close",      "Close a panel or leave fullscreen",    SDLK_ESCAPE,       Alt,     SDLK_x},
    {Quit,         "Quit",       "Quit",                                 0,                 Control, SDLK_q, false,
                   {Owner, "quit", "", "End the show"}},
    {.command = Go,      .remote = {Anyone, "go", "NAME|NUMBER", "Fade to that shader of the show"}},
    {.command = Set,     .remote = {Anyone, "set", "NAME VALUE...", "Set a uniform of this shader"}},
    {.command = Status,  .remote = {Owner, "status", "", "Say what plays, how fast, and what is left out"}},
    {.command = Load,    .remote = {Owner, "load", "[SOURCE]", "Play another source, or the first again"}},
    {.command = Release, .remote = {Owner, "release", "", "Give every failed shader another chance"}},
});
// clang-format on

}  // namespace table

/// Letters go by position on layouts that are not Latin, so that Ctrl+V works there.
SDL_Keycode latinKeyOf(const SDL_Keysym& key) {
  const bool isLetterKey = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
  if (isLetterKey && key.sym > SDLK_DELETE) return 'a' + key.scancode - SDL_SCANCODE_A;
  // What desktops have taught.
  return key.sym == SDLK_F1 ? SDLK_h : key.sym == SDLK_F11 ? SDLK_f : key.sym;
}

}  // namespace

std::span<const CommandEntry> allCommands() {
  return table::kEntries;
}

std::span<const CommandEntry> keyedCommands() {
  return {table::kEntries.begin(), std::ranges::find(table::kEntries, 0, &CommandEntry::chordKey)};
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
    const bool isBare = !withControl && !withAlt && !shaderReadsKeys && pressed == entry.bareKey;
    const bool isChord =
        (entry.modifier == Modifier::Control ? withControl : withAlt) && pressed == entry.chordKey;
    if ((isBare || isChord) && (entry.repeats || !isRepeat)) return entry.command;
  }
  return std::nullopt;
}

std::string keysOf(PlayerCommand command, bool shaderReadsKeys) {
  const CommandEntry& entry = entryOf(command);
  std::string chord = fmt::format("{}+{}", entry.modifier == Modifier::Control ? "Ctrl" : "Alt",
                                  SDL_GetKeyName(entry.chordKey));
  if (entry.bareKey == 0 || shaderReadsKeys) return chord;
  return fmt::format("{}  or  {}", SDL_GetKeyName(entry.bareKey), chord);
}

}  // namespace mainimage
