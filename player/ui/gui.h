#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "player/devices/window.h"
#include "player/ui/fonts.h"
#include "player/ui/gui_renderer.h"

namespace mainimage {

/// Dear ImGui in our window. It is given only the mouse events that are meant for it, and never a key.
/// Positions are fractions of the window, from its top left.
class Gui {
 public:
  /// With `linesPerWindow`, text grows with the window rather than with the display's density.
  explicit Gui(const Window& window, std::optional<float> linesPerWindow = {});

  void point(std::optional<Point> at) { pointer_ = at; }
  void setButton(Point at, bool isDown) { clicks_.push_back({at, isDown}); }
  void scroll(float lines) { scrolled_ += lines; }
  /// Buttons wait in line, one a frame, so that a quick click is not lost on a slow shader.
  [[nodiscard]] bool hasClicksWaiting() const { return !clicks_.empty(); }

  /// Whether a click there would have hit something in the last frame.
  [[nodiscard]] bool covers(Point at) const;
  [[nodiscard]] bool isInUse() const;

  void beginFrame();
  void endFrame();

  /// Untrusted text, made ready to show. Characters that are new appear in the next frame.
  [[nodiscard]] std::string prepare(std::string_view text, std::size_t longest);
  [[nodiscard]] bool needsAnotherFrame() const { return areFontsStale_; }

 private:
  struct Click {
    Point at;
    bool isDown = false;
  };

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
  std::deque<Click> clicks_;
  float scrolled_ = 0;
  std::chrono::steady_clock::time_point lastFrame_ = std::chrono::steady_clock::now();
};

}  // namespace mainimage
