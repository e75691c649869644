// The one table of the editor's commands, from which its keys and its menu come.
#pragma once

#include <SDL_keyboard.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mainimage {

enum class EditorCommand {
  Save,
  SaveCopy,
  CopyForShadertoy,
  DiscardEdits,
  Undo,
  Redo,
  Cut,
  Copy,
  Paste,
  SelectAll,
  ToggleComment,
  DuplicateLines,
  MoveLinesUp,
  MoveLinesDown,
  Complete,
  IncreaseNumber,
  DecreaseNumber,
  Find,
  Replace,
  FindNext,
  FindPrevious,
  GoToLine,
  GoToDefinition,
  GoBack,
  GoToBracket,
  NextProblem,
  NextTab,
  PreviousTab,
  AddBuffer,
  AddCommon,
  AddCubemap,
  AddSound,
  RemovePass,
  PinPreview,
  ToggleOverImage,
  LargerText,
  SmallerText
};

struct EditorCommandEntry {
  EditorCommand command;
  std::string_view menu;  // It is empty for the top of the menu.
  const char* name;       // It is null for a second key of the same command.
  int modifiers = KMOD_NONE;
  SDL_Keycode key = 0;
};

constexpr std::string_view kPassesMenu = "Passes";

[[nodiscard]] std::span<const EditorCommandEntry> editorCommands();
[[nodiscard]] std::optional<EditorCommand> editorCommandFor(const SDL_Keysym& key);

/// Returns, for example, "Ctrl+Shift+C", or nothing for a command without a key.
[[nodiscard]] std::string keysOf(EditorCommand command);

}  // namespace mainimage
