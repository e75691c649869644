#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "player/editor/document/workspace.h"
#include "player/editor/panel/editor_style.h"
#include "player/editor/panel/stock_thumbnails.h"
#include "player/ui/texture_probe.h"

namespace mainimage {

/// Shows the four channels of a pass. A click on one opens a picker for its input and its sampler.
class ChannelBar {
 public:
  /// `addBuffer` adds a buffer with feedback, and binds it to the given channel.
  ChannelBar(Workspace& workspace, TextureProbe& probe, std::function<void(int)> addBuffer)
      : workspace_(workspace),
        probe_(probe),
        addBuffer_(std::move(addBuffer)),
        stock_(workspace.rebuildOptions().media) {}

  void draw(GuiFrame& frame, std::size_t pass, ImVec2 corner, ImVec2 size);
  /// Returns the channel whose picker is open.
  [[nodiscard]] std::optional<int> chosen() const { return chosen_; }
  void closePicker() { chosen_.reset(); }
  /// Returns whether there is something new to show.
  bool poll() { return stock_.poll(); }

 private:
  const gl::Texture* thumbnailOf(PlaybackSession* session, const Pass& pass, int index);
  void drawPicker(GuiFrame& frame, std::size_t pass);
  void drawSources(GuiFrame& frame, std::size_t pass);
  void drawSampler(GuiFrame& frame, std::size_t pass, const Channel& channel);
  void drawStock(GuiFrame& frame, std::size_t pass, const Channel& channel);
  void drawFiles(GuiFrame& frame, std::size_t pass);
  void browse(const std::filesystem::path& folder);
  /// These two take effect after the frame, and close the picker.
  void bind(GuiFrame& frame, std::size_t pass, const std::string& option);
  void set(GuiFrame& frame, std::size_t pass, const Channel& channel);

  Workspace& workspace_;
  TextureProbe& probe_;
  std::function<void(int)> addBuffer_;
  StockThumbnails stock_;
  std::array<std::optional<gl::Texture>, kChannelCount> thumbnails_;
  std::optional<int> chosen_;
  bool showsFiles_ = false;
  std::filesystem::path folder_;
  std::vector<std::pair<bool, std::string>> entries_;  // Whether it is a file, and its name.
};

}  // namespace mainimage
