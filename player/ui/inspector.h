#pragma once

#include <map>
#include <optional>

#include "player/session/selection.h"
#include "player/ui/texture_probe.h"
#include "player/ui/widgets.h"

namespace mainimage {

/// Lists every pass and channel, shows the chosen one in the whole window, and reads the texel at the
/// pointer.
class Inspector {
 public:
  explicit Inspector(const Window& window) : window_(window), probe_(window.device()) {}

  /// `pointer` is a fraction of the image from its top left, or empty if it is not over the image.
  void draw(GuiFrame& frame, PlaybackSession& session, std::optional<Point> pointer);

  /// Returns the selected channel, or nothing if a pass's output is selected.
  [[nodiscard]] std::optional<ChannelSlot> chosenChannel() const {
    return chosen_.channel == kOutput ? std::nullopt : std::optional(chosen_);
  }

 private:
  static constexpr int kOutput = -1;  // As a channel index, this means the pass's own output.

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
  std::map<const gl::Texture*, Thumbnail> thumbnails_;  // These are made anew in each frame.
  std::optional<gl::Texture> view_;
};

}  // namespace mainimage
