#include "player/editor/panel/editor_commands.h"

#include <algorithm>
#include <array>

#include "player/session/commands.h"

namespace mainimage {
namespace {

namespace editor_table {

using enum EditorCommand;

constexpr int kControl = KMOD_CTRL;
constexpr int kControlShift = KMOD_CTRL | KMOD_SHIFT;

// clang-format off
constexpr auto kEntries = std::to_array<EditorCommandEntry>({
    {Save,             "",          "Save",                     kControl,      SDLK_s},
    {SaveCopy,         "",          "Save a copy...",           kControlShift, SDLK_s},
    {CopyForShadertoy, "",          "Copy for Shadertoy",       kControlShift, SDLK_c},
    {DiscardEdits,     "",          "Discard the edits"},
    {Undo,             "Edit",      "Undo",                     kControl,      SDLK_z},
    {Redo,             "Edit",      "Redo",                     kControl,      SDLK_y},
    {Redo,             "Edit",      nullptr,                    kControlShift, SDLK_z},
    {Cut,              "Edit",      "Cut",                      kControl,      SDLK_x},
    {Cut,              "Edit",      nullptr,                    KMOD_SHIFT,    SDLK_DELETE},
    {Copy,             "Edit",      "Copy",                     kControl,      SDLK_c},
    {Copy,             "Edit",      nullptr,                    kControl,      SDLK_INSERT},
    {Paste,            "Edit",      "Paste",                    kControl,      SDLK_v},
    {Paste,            "Edit",      nullptr,                    KMOD_SHIFT,    SDLK_INSERT},
    {SelectAll,        "Edit",      "Select all",               kControl,      SDLK_a},
    {ToggleComment,    "Edit",      "Toggle comment",           kControl,      SDLK_SLASH},
    {ToggleComment,    "Edit",      nullptr,                    kControl,      SDLK_KP_DIVIDE},
    {ToggleComment,    "Edit",      nullptr,                    kControl,      SDLK_k},  // Many layouts need Shift for /.
    {DuplicateLines,   "Edit",      "Duplicate the lines",      kControl,      SDLK_d},
    {MoveLinesUp,      "Edit",      "Move the lines up",        kControlShift, SDLK_UP},
    {MoveLinesDown,    "Edit",      "Move the lines down",      kControlShift, SDLK_DOWN},
    {Complete,         "Edit",      "Complete",                 kControl,      SDLK_SPACE},
    {IncreaseNumber,   "Edit",      "Increase the number",      kControl,      SDLK_UP},
    {DecreaseNumber,   "Edit",      "Decrease the number",      kControl,      SDLK_DOWN},
    {Find,             "Go",        "Find...",                  kControl,      SDLK_f},
    {Replace,          "Go",        "Replace...",               kControl,      SDLK_h},
    {FindNext,         "Go",        "Next match",               KMOD_NONE,     SDLK_F3},
    {FindPrevious,     "Go",        "Previous match",           KMOD_SHIFT,    SDLK_F3},
    {GoToLine,         "Go",        "Line...",                  kControl,      SDLK_g},
    {GoToDefinition,   "Go",        "Definition",               KMOD_NONE,     SDLK_F12},
    {GoBack,           "Go",        "Back",                     KMOD_SHIFT,    SDLK_F12},
    {GoToBracket,      "Go",        "Matching bracket",         kControl,      SDLK_m},
    {NextProblem,      "Go",        "Next problem",             KMOD_NONE,     SDLK_F8},
    {NextTab,          "Go",        "Next tab",                 kControl,      SDLK_TAB},
    {NextTab,          "Go",        nullptr,                    kControl,      SDLK_PAGEDOWN},
    {PreviousTab,      "Go",        "Previous tab",             kControlShift, SDLK_TAB},
    {PreviousTab,      "Go",        nullptr,                    kControl,      SDLK_PAGEUP},
    {AddBuffer,        kPassesMenu, "Add a buffer with feedback", kControl,    SDLK_b},
    {AddCommon,        kPassesMenu, "Add Common"},
    {AddCubemap,       kPassesMenu, "Add Cube A"},
    {AddSound,         kPassesMenu, "Add Sound"},
    {RemovePass,       kPassesMenu, "Remove this pass"},
    {PinPreview,       "View",      "Pin the preview",          kControl,      SDLK_p},
    {ToggleOverImage,  "View",      "Code over the image",      kControl,      SDLK_l},
    {LargerText,       "View",      "Larger text",              kControl,      SDLK_EQUALS},
    {LargerText,       "View",      nullptr,                    kControl,      SDLK_PLUS},
    {LargerText,       "View",      nullptr,                    kControlShift, SDLK_EQUALS},
    {SmallerText,      "View",      "Smaller text",             kControl,      SDLK_MINUS},
});
// clang-format on

}  // namespace editor_table
}  // namespace

std::span<const EditorCommandEntry> editorCommands() {
  return editor_table::kEntries;
}

std::optional<EditorCommand> editorCommandFor(const SDL_Keysym& key) {
  int modifiers = KMOD_NONE;
  for (const int both : {KMOD_CTRL, KMOD_SHIFT, KMOD_ALT}) modifiers |= (key.mod & both) != 0 ? both : 0;
  for (const EditorCommandEntry& entry : editorCommands()) {
    if (entry.key != 0 && entry.key == latinKeyOf(key) && entry.modifiers == modifiers) return entry.command;
  }
  return std::nullopt;
}

std::string keysOf(EditorCommand command) {
  const EditorCommandEntry& entry =
      *std::ranges::find(editorCommands(), command, &EditorCommandEntry::command);
  if (entry.key == 0) return "";
  return std::string((entry.modifiers & KMOD_CTRL) != 0 ? "Ctrl+" : "") +
         ((entry.modifiers & KMOD_SHIFT) != 0 ? "Shift+" : "") + SDL_GetKeyName(entry.key);
}

}  // namespace mainimage
