#pragma once

#include <SDL.h>
#include <imgui.h>

#include <deque>
#include <optional>
#include <string>

namespace mainimage {

/// Feeds keys and text to Dear ImGui's text fields, one key a frame, so that none is lost or reordered.
/// It needs a current Dear ImGui context.
class GuiKeyboard {
 public:
  GuiKeyboard();

  void add(const SDL_Event& event);
  /// Returns the text that it has typed or pasted, whose glyphs may have to be loaded.
  std::string beginFrame();
  void endFrame();

  /// Keeps SDL's text input on for a widget that reads the keyboard itself.
  void keepTextInput(bool isKept) { keepsTextInput_ = isKept; }

  [[nodiscard]] bool isFieldActive() const { return isFieldActive_; }
  [[nodiscard]] bool isBusy() const { return !events_.empty() || pressed_; }

  static void setModifiers(int modifiers);

 private:
  std::deque<SDL_Event> events_;
  std::optional<ImGuiKey> pressed_;
  std::string clipboard_;
  int framesWithoutField_ = 0;
  bool isFieldActive_ = false;
  bool keepsTextInput_ = false;
};

}  // namespace mainimage
