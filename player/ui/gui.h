#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "player/devices/window.h"
#include "player/ui/fonts.h"
#include "player/ui/gui_keyboard.h"
#include "player/ui/gui_renderer.h"

namespace mainimage {

/// Runs Dear ImGui in a Window. It gets only the events that are meant for it.
/// Positions are fractions of the window, from its top left.
class Gui {
 public:
  /// If `linesPerWindow` is set, text scales with the window's size rather than with the display's DPI.
  explicit Gui(const Window& window, std::optional<float> linesPerWindow = {});

  void setPointer(std::optional<Point> at) { pointer_ = at; }
  void setButton(Point at, bool isDown) { clicks_.push_back({at, isDown, SDL_GetModState()}); }
  void scroll(float lines) { scrolled_ += lines; }
  /// Button events are queued and handled one per frame, so that a quick click is never lost.
  [[nodiscard]] bool hasClicksWaiting() const { return !clicks_.empty(); }
  /// Queues a key or text event for the active text field, or for one that gets the focus within a few
  /// frames.
  void handleKeyboard(const SDL_Event& event) { keyboard_.add(event); }
  [[nodiscard]] bool hasKeysWaiting() const { return keyboard_.isBusy(); }
  void keepTextInput(bool isKept) { keyboard_.keepTextInput(isKept); }
  /// Returns whether a text field is active.
  [[nodiscard]] bool wantsKeyboard() const { return keyboard_.isFieldActive(); }

  /// Returns whether a click there would have hit a panel in the last frame.
  [[nodiscard]] bool covers(Point at) const;
  [[nodiscard]] bool isInUse() const;

  void beginFrame();
  void endFrame();

  /// Makes untrusted text safe to show, and loads its glyphs. New glyphs appear in the next frame.
  [[nodiscard]] std::string prepare(std::string_view text, std::size_t maxLength);
  [[nodiscard]] bool needsAnotherFrame() const { return areFontsStale_ || keyboard_.isBusy(); }

  /// These return a font for ImDrawList::AddText, to be drawn at `height`. A font that is asked for the first
  /// time, or at a new height, is sharp from the next frame on.
  [[nodiscard]] ImFont* headingFont(float height);
  [[nodiscard]] ImFont* codeFont(float height);
  /// Loads glyphs into the code font.
  void prepareCode(std::string_view text) { areFontsStale_ |= codeFonts_ && codeFonts_->addCharacters(text); }

 private:
  struct Click {
    Point at;
    bool isDown = false;
    SDL_Keymod modifiers = KMOD_NONE;
  };

  struct ExtraFont {
    float height = 0;  // It is 0 until the font is needed.
    ImFont* font = nullptr;
  };

  ImFont* request(ExtraFont& extra, float height);
  void fillAtlas();

  const Window& window_;
  std::optional<float> linesPerWindow_;
  Fonts fonts_;
  std::optional<Fonts> codeFonts_;
  ExtraFont heading_;
  ExtraFont code_;
  std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
  GuiKeyboard keyboard_;
  GuiRenderer renderer_;
  std::optional<gl::Texture> atlas_;
  bool areFontsStale_ = true;
  float scale_ = 0;
  Size pixels_;
  std::optional<Point> pointer_;
  std::deque<Click> clicks_;
  float scrolled_ = 0;
  std::chrono::steady_clock::time_point lastFrame_ = std::chrono::steady_clock::now();
};

}  // namespace mainimage
