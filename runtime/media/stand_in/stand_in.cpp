#include "runtime/media/stand_in/stand_in.h"

#include <string>

#include "runtime/media/stand_in/font_atlas.h"
#include "runtime/media/stand_in/noise.h"
#include "runtime/media/stand_in/scenes.h"
#include "runtime/media/stand_in/surfaces.h"

namespace mainimage {
namespace {

Image makeFlatOrVolume(const StockAsset& asset) {
  const Size size = {asset.width, asset.height};
  const std::string_view name = asset.name;
  std::mt19937 random(std::stoul(std::string(asset.number)));
  if (asset.kind == ChannelKind::Volume) return whiteNoise(size, asset.height, asset.channels, random);
  if (name.starts_with("Gray Noise")) return whiteNoise(size, 1, 1, random);
  if (name == "Bayer") return bayerMatrix();
  if (name == "Blue Noise") return blueNoise(size, random);
  if (name == "Font 1") return fontAtlas();
  if (name == "Nyancat") return spriteStrip(size);
  if (name == "London") return streetView(size);
  if (!name.starts_with("RGBA Noise")) return surfaceLike(asset, random);

  // Measured on the site's files. With these offsets one look-up gives two layers of a 3D noise.
  Image noise = whiteNoise(size, 1, 4, random);
  if (name == "RGBA Noise Medium") {
    copyChannelShifted(noise, 0, 1, 37, 17);
    copyChannelShifted(noise, 2, 3, 37, 17);
  } else {
    copyChannelShifted(noise, 2, 3, -1, 0);
  }
  return noise;
}

}  // namespace

std::vector<Image> makeStandIn(const StockAsset& asset) {
  if (asset.kind == ChannelKind::CubemapFile) return cubemapLike(asset);
  return {makeFlatOrVolume(asset)};
}

}  // namespace mainimage
