#pragma once

#include <SDL_keyboard.h>

#include "player/editor/panel/code_view.h"
#include "player/editor/text/symbols.h"

namespace mainimage {

/// The list of completions below the cursor, and the signature of the call above it.
class CodeAssist {
 public:
  /// Call this after text has been typed or deleted. Unless `isRequested`, the list needs two letters to
  /// open.
  void update(const CodePlace& place, bool isRequested = false);
  [[nodiscard]] bool isShown() const { return !completions_.symbols.empty() || call_; }
  /// Returns whether anything was shown.
  bool close();
  /// Tab accepts a completion. Enter does so only after the arrows have been used, since it also ends a line.
  bool handleKey(SDL_Keycode key, TextBuffer& buffer);
  /// Returns whether the pointer is over the list, and accepts a completion that is clicked.
  bool handlePointer(TextBuffer& buffer);
  void draw(GuiFrame& frame, const TextBuffer& buffer, const CodeView& view);

 private:
  void accept(TextBuffer& buffer);
  void drawCompletions(const CodeFont& font, ImVec2 word);
  void drawSignatures(const CodeFont& font, ImVec2 corner) const;

  Completions completions_;
  std::optional<CallHelp> call_;
  int chosen_ = 0;
  int firstShown_ = 0;
  bool wasNavigated_ = false;
  ImVec2 listFrom_;
  ImVec2 listTo_;
  float rowHeight_ = 1;
};

}  // namespace mainimage
