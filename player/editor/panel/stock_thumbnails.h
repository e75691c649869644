#pragma once

#include <deque>
#include <map>
#include <optional>

#include "compat/media/media_library.h"
#include "player/session/background_task.h"
#include "runtime/gl/texture.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Small images of Shadertoy's stock media, or of their stand-ins. They are made in the background on demand.
class StockThumbnails {
 public:
  explicit StockThumbnails(MediaLibrary media) : media_(std::move(media)) {}

  /// Returns null until the thumbnail is ready, and for audio and video.
  [[nodiscard]] const gl::Texture* of(const StockAsset& asset);
  /// Returns whether another one has become ready.
  bool poll();

 private:
  void startNext();

  MediaLibrary media_;
  std::map<const StockAsset*, std::optional<gl::Texture>> textures_;
  std::deque<const StockAsset*> queue_;  // The first one is being made.
  BackgroundTask<Image> task_;
};

}  // namespace mainimage
