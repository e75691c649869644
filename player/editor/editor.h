#pragma once

#include <SDL.h>

#include <deque>
#include <memory>

#include "player/editor/document/workspace.h"

namespace mainimage {

class EditorPanel;

/// The player's code editor. It costs nothing until it is opened. Its functions throw Error.
class Editor {
 public:
  /// Layout::showsEditor says whether it is open. All three must outlive it.
  Editor(Window& window, ShaderLoader& loader, Layout& layout, EditorHost host);
  ~Editor();

  /// Returns whether it has taken a key or text, which the player and the shader must then not see.
  bool handle(const SDL_Event& event);
  /// Takes the commands Edit, New and Save.
  void perform(PlayerCommand command);
  /// Returns false if the editor is closed, or its tab has no channel for the file.
  bool bindDropped(const std::filesystem::path& file);

  /// Call this before the shader's frame. Returns whether the editor has to be drawn again.
  bool update(PlaybackSession* session);
  /// Draws the previews after the shader's frame, and returns whether one has changed.
  bool advance(PlaybackSession& session, Renderer::TimePoint deadline);
  [[nodiscard]] bool isInFrame() const;
  void draw(GuiFrame& frame);
  /// Returns how long the caller may sleep if no event comes. Empty means indefinitely.
  [[nodiscard]] std::optional<std::chrono::milliseconds> timeout() const;

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  /// Whether the editor is open and shows the selected shader, with its errors and warnings.
  [[nodiscard]] bool showsDocument() const { return layout_.showsEditor && workspace_.document() != nullptr; }

 private:
  EditorPanel& panel();
  void setFocus(bool hasFocus);
  void setCursor(SDL_SystemCursor shape);
  [[nodiscard]] bool canTakeKey() const;
  /// Returns whether there were any.
  bool takeWaitingKeys();

  Window& window_;
  Layout& layout_;
  Workspace workspace_;
  std::unique_ptr<EditorPanel> panel_;
  Gui* gui_ = nullptr;  // This is known from the first frame on.
  /// Keys wait here until Dear ImGui has seen the clicks and the keys before them.
  std::deque<SDL_Event> waitingKeys_;
  bool hasFocus_ = false;
  bool ignoresText_ = false;
  SDL_SystemCursor cursorShape_ = SDL_SYSTEM_CURSOR_ARROW;
  std::unique_ptr<SDL_Cursor, decltype(&SDL_FreeCursor)> cursor_{nullptr, SDL_FreeCursor};
};

}  // namespace mainimage
