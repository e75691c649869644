#pragma once

#include <map>
#include <optional>

#include "player/session/selection.h"
#include "player/ui/texture_probe.h"
#include "player/ui/widgets.h"

namespace mainimage {

/// Lists every pass and channel, shows the chosen one in place of the picture, and reads it under the
/// pointer.
class Inspector {
 public:
  explicit Inspector(const Window& window) : window_(window), probe_(window.device()) {}

  /// `pointer` is a fraction of the window from its top left, or nothing if it is not over the picture.
  void draw(GuiFrame& frame, PlaybackSession& session, std::optional<Point> pointer);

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

  static std::vector<Item> itemsOf(PlaybackSession& session);
  void drawItem(GuiFrame& frame, const Item& item);
  void drawViewControls();
  void showInWindow(PlaybackSession& session, const gl::Texture& texture);
  void showValue(const gl::Texture& texture, Point pointer);

  const Window& window_;
  TextureProbe probe_;
  TextureProbe::ViewOptions viewOptions_;
  ChannelSlot chosen_ = {kImageTarget, kOutput};
  std::map<const gl::Texture*, Thumbnail> thumbnails_;  // Of this frame.
  std::optional<gl::Texture> view_;
};

}  // namespace mainimage
