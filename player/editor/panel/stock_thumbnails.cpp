#include "player/editor/panel/stock_thumbnails.h"

#include "compat/formats/common/channels.h"
#include "runtime/media/file_texture.h"

namespace mainimage {
namespace {

constexpr int kStockThumbnailSide = 96;

/// Averages 4 x 4 samples for each pixel. A damaged file gives a black image.
Image makeStockThumbnail(const MediaLibrary& media, const StockAsset& asset) {
  constexpr int kSamples = 4;
  constexpr int kGrid = kSamples * kStockThumbnailSide;
  Image thumbnail{.size = {kStockThumbnailSide, kStockThumbnailSide}};
  thumbnail.texels.resize(thumbnail.size.area() * 4);
  Channel channel = stockChannel(asset);
  channel.sampler.flip = true;
  std::vector<Image> faces;
  try {
    faces = decodeChannel(media, {}, channel);
  } catch (const Error&) {
    return thumbnail;
  }
  for (std::size_t index = 0; !faces.empty() && index < thumbnail.texels.size(); ++index) {
    const Image& image = faces.front();
    const auto pixel = static_cast<int>(index / 4);
    int sum = 0;
    for (int sample = 0; sample < kSamples * kSamples; ++sample) {
      const std::size_t x =
          (pixel % kStockThumbnailSide * kSamples + sample % kSamples) * image.size.width / kGrid;
      const std::size_t y =
          (pixel / kStockThumbnailSide * kSamples + sample / kSamples) * image.size.height / kGrid;
      sum += image.texels[(y * image.size.width + x) * image.channels + index % 4 % image.channels];
    }
    thumbnail.texels[index] = index % 4 == 3 ? 255 : sum / (kSamples * kSamples);
  }
  return thumbnail;
}

}  // namespace

const gl::Texture* StockThumbnails::of(const StockAsset& asset) {
  const auto [entry, isNew] = textures_.try_emplace(&asset);
  if (isNew && isStaticMedia(asset.kind)) queue_.push_back(&asset);
  startNext();
  return entry->second ? &*entry->second : nullptr;
}

void StockThumbnails::startNext() {
  if (!task_.isBusy() && !queue_.empty())
    task_.start([media = media_, asset = queue_.front()] { return makeStockThumbnail(media, *asset); });
}

bool StockThumbnails::poll() {
  const std::optional<Image> image = task_.poll();
  if (!image) return false;
  textures_[queue_.front()].emplace(gl::TextureLayout{image->size}).upload(image->texels.data());
  queue_.pop_front();
  return true;
}

}  // namespace mainimage
