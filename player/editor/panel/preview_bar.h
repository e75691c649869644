#pragma once

#include <array>
#include <optional>

#include "player/editor/live/previews.h"
#include "player/editor/panel/editor_style.h"

namespace mainimage {

/// Shows a preview in place of the image with its controls, and the pinned previews as thumbnails.
class PreviewBar {
 public:
  PreviewBar(const Window& window, Previews& previews, TextureProbe& probe)
      : window_(window), previews_(previews), probe_(probe) {}

  /// It is 0 while there is nothing to show.
  [[nodiscard]] float height() const;
  void draw(GuiFrame& frame, ImVec2 corner, float width);

 private:
  [[nodiscard]] float pinHeight() const;
  void drawShown(GuiFrame& frame, Preview& preview, ImVec2 corner, float width);
  void drawPin(GuiFrame& frame, std::size_t index, ImVec2 corner, ImVec2 size);
  /// `at` is a fraction of the image from its top left.
  void showValue(GuiFrame& frame, Preview& preview, Point at);

  const Window& window_;
  Previews& previews_;
  TextureProbe& probe_;
  std::optional<gl::Texture> view_;
  std::array<std::optional<gl::Texture>, Previews::kMaxPinned> thumbnails_;
};

}  // namespace mainimage
