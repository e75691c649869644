#pragma once

#include <map>
#include <optional>

#include "player/loading/selection.h"
#include "player/overlay/probe.h"
#include "player/overlay/widgets.h"

namespace mainimage {

/// Lists every pass and channel, shows the chosen one in place of the picture, and reads it under the
/// pointer.
class Inspector {
 public:
  explicit Inspector(const Window& window) : window_(window), probe_(window.device()) {}

  /// `pointer` is a fraction of the window from its top left, or nothing if it is not over the picture.
  void draw(GuiFrame& frame, Show& show, std::optional<Point> pointer);

  /// Nothing while a pass is chosen.
  [[nodiscard]] std::optional<ChannelSlot> chosenChannel() const;

 private:
  static constexpr int kOutput = -1;  // In place of a channel: what the pass has drawn.

  struct Thumbnail {
    gl::Texture texture;
    std::size_t nanCount = 0;
  };

  struct Item {
    ChannelSlot slot;
    std::string name;
    std::string detail;
    const gl::Texture* texture = nullptr;
  };

  static std::vector<Item> itemsOf(Show& show);
  void drawItem(GuiFrame& frame, const Item& item);
  void drawLookControls();
  void showInWindow(Show& show, const gl::Texture& texture);
  void showValue(const gl::Texture& texture, Point pointer);

  const Window& window_;
  Probe probe_;
  Probe::Look look_;
  ChannelSlot chosen_ = {kImageTarget, kOutput};
  std::map<const gl::Texture*, Thumbnail> thumbnails_;  // Of this frame.
  std::optional<gl::Texture> view_;
};

}  // namespace mainimage
