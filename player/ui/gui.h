#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "player/devices/window.h"
#include "player/ui/fonts.h"
#include "player/ui/gui_renderer.h"

namespace mainimage {

/// Runs Dear ImGui in a Window. It gets only the mouse events that are meant for it, and no keys.
/// Positions are fractions of the window, from its top left.
class Gui {
 public:
  /// If `linesPerWindow` is set, text scales with the window's size rather than with the display's DPI.
  explicit Gui(const Window& window, std::optional<float> linesPerWindow = {});

  void setPointer(std::optional<Point> at) { pointer_ = at; }
  void setButton(Point at, bool isDown) { clicks_.emplace_back(at, isDown); }
  void scroll(float lines) { scrolled_ += lines; }
  /// Button events are queued and handled one per frame, so that a quick click is never lost.
  [[nodiscard]] bool hasClicksWaiting() const { return !clicks_.empty(); }

  /// Returns whether a click there would have hit a panel in the last frame.
  [[nodiscard]] bool covers(Point at) const;
  [[nodiscard]] bool isInUse() const;

  void beginFrame();
  void endFrame();

  /// Makes untrusted text safe to show, and loads its glyphs. New glyphs appear in the next frame.
  [[nodiscard]] std::string prepare(std::string_view text, std::size_t maxLength);
  [[nodiscard]] bool needsAnotherFrame() const { return areFontsStale_; }

 private:
  void fillAtlas();

  const Window& window_;
  std::optional<float> linesPerWindow_;
  Fonts fonts_;
  std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
  GuiRenderer renderer_;
  std::optional<gl::Texture> atlas_;
  bool areFontsStale_ = true;
  float scale_ = 0;
  Size pixels_;
  std::optional<Point> pointer_;
  std::deque<std::pair<Point, bool>> clicks_;
  float scrolled_ = 0;
  std::chrono::steady_clock::time_point lastFrame_ = std::chrono::steady_clock::now();
};

}  // namespace mainimage
